#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "onegin/error.hpp"
#include "onegin/profile_io.hpp"
#include "saved.hpp"

namespace onegin::python {
namespace {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;
/// A file's path, or the sequences themselves.
using PathOrTexts = std::variant<std::string, NamedTexts>;

std::vector<NamedSequence> named_sequences(const PathOrTexts& given) {
  if (const auto* path = std::get_if<std::string>(&given)) return read_fasta(*path);
  std::vector<NamedSequence> sequences;
  for (const auto& [name, letters] : std::get<NamedTexts>(given))
    sequences.push_back({name, letters});
  return sequences;
}

void let_python_interrupt() {
  const WithGil held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void profile_from_tables(Profile* self, const Grid& match, const Grid& insert,
                         const Grid& transitions, Molecule molecule, const std::string& name) {
  new (self)
      Profile({{name}, molecule, matrix_of(match), matrix_of(insert), matrix_of(transitions)});
}

Profile build_from(const PathOrTexts& given, const ProfileOptions& options,
                   const std::string& name) {
  const auto* path = std::get_if<std::string>(&given);
  std::vector<MultipleAlignment> all =
      path != nullptr ? read_alignments(*path)
                      : std::vector{MultipleAlignment{.rows = named_sequences(given)}};
  if (all.size() > 1)
    throw Error(*path + " has several alignments; `onegin profile build` takes them all");
  if (!name.empty()) all[0].family.name = name;
  return build_profile(all[0], options);
}

Profile train_from(const PathOrTexts& given, const ProfileOptions& options, std::string name,
                   std::size_t starts, unsigned threads) {
  if (const auto* path = std::get_if<std::string>(&given); path != nullptr && name.empty())
    name = family_of_file(*path);
  return train_profile(named_sequences(given),
                       {options, name, starts, threads, [](double) { let_python_interrupt(); }});
}

NamedTexts aligned_texts(const Profile& profile, const PathOrTexts& given, unsigned threads) {
  NamedTexts texts;
  for (const NamedSequence& row : align(profile, named_sequences(given), {threads}).rows)
    texts.emplace_back(row.name, row.letters);
  return texts;
}

nb::tuple hit_tuple(const ProfileHit& hit) {
  const auto strand = [](const ProfileScore& score) { return score.reverse ? "-" : "+"; };
  nb::list domains;
  for (const ProfileDomain& one : hit.domains) {
    domains.append(nb::make_tuple(one.bits, one.evalue, one.bias, strand(one), one.start, one.end,
                                  one.profile_start, one.profile_end));
  }
  return nb::make_tuple(hit.sequence, hit.bits, hit.evalue, hit.bias, hit.length, strand(hit),
                        hit.index, domains);
}

nb::tuple search_with(const Profile& profile, const PathOrTexts& given, SearchMode mode,
                      double evalue, bool max, bool one_strand, bool keep_bias, unsigned threads) {
  const ProfileSearch options{mode,
                              evalue,
                              max,
                              !one_strand,
                              !keep_bias,
                              threads,
                              [](std::size_t) { let_python_interrupt(); }};
  const ProfileHits found = without_gil([&] {
    const auto* path = std::get_if<std::string>(&given);
    if (path != nullptr) return search({&profile, 1}, open_fasta(*path), options);
    return search({&profile, 1}, named_sequences(given), options);
  });
  nb::list hits;
  for (const ProfileHit& hit : found.hits[0]) hits.append(hit_tuple(hit));
  return nb::make_tuple(hits, found.warnings);
}

auto profile_table(Matrix ProfileParameters::*member) {
  return [member](const Profile& profile) {
    const Matrix& table = profile.parameters().*member;
    return read_only(table.values(), std::array{table.rows(), table.columns()});
  };
}

}  // namespace

void bind_profile(nb::module_& module) {
  nb::module_ own = module.def_submodule("profile");
  nb::enum_<Molecule>(own, "Molecule")
      .value("protein", Molecule::protein)
      .value("dna", Molecule::dna)
      .value("rna", Molecule::rna);
  nb::enum_<SearchMode>(own, "Mode")
      .value("local", SearchMode::local)
      .value("global", SearchMode::global);
  nb::class_<ProfileOptions>(own, "Options")
      .def(nb::init<std::optional<Molecule>, std::optional<double>, bool, std::optional<double>>(),
           nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg().none());
  saved_class(own, "Profile", load_profile, profile_from_json)
      .def("__init__", profile_from_tables, Released())
      .def_prop_ro("name", &Profile::name)
      .def_prop_ro("length", &Profile::length)
      .def_prop_ro("residues", &Profile::residues)
      .def_prop_ro("consensus", &Profile::consensus)
      .def_prop_ro("molecule", [](const Profile& self) { return self.parameters().molecule; })
      .def("match", profile_table(&ProfileParameters::match))
      .def("insert", profile_table(&ProfileParameters::insert))
      .def("transitions", profile_table(&ProfileParameters::transitions))
      .def("hmm", &Profile::hmm, Released())
      .def("align", aligned_texts, Released())
      .def("search", search_with);
  own.def("build", build_from, Released());
  own.def("train", train_from, Released());
  own.def("load_all", load_profiles, Released());
}

}  // namespace onegin::python
