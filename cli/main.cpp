#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "commands.hpp"

int main(int argc, char** argv) {
  using namespace onegin::cli;
  // A file that outgrows its limit is then an error like a full disk, and is cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    Command root{.name = "onegin",
                 .summary = "Exact and fast hidden Markov models",
                 .examples =
                     "  onegin fit data.csv --states 3 -o model.json\n"
                     "  onegin decode model.json data.csv\n"
                     "  onegin fit --help",
                 .commands = {
                     fit_command(),
                     score_command(),
                     decode_command(),
                     filter_command(),
                     forecast_command(),
                     update_command(),
                     sample_command(),
                     show_command(),
                     report_command(),
                     chain_command(),
                     classify_command(),
                     tag_command(),
                     profile_command(),
                     code_command(),
                     match_command(),
                 }};
    root.commands.push_back(completion_command(root));
    dispatch(root, argc, argv);
    return 0;
  } catch (const UsageError& error) {
    std::fprintf(stderr, "onegin: %s\nRun with --help for the options.\n", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    std::fputs("onegin: there is not enough memory for this job\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "onegin: %s\n", error.what());
  }
  return 1;
}
