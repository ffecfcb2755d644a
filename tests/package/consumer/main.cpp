#include <iomanip>
#include <iostream>
#include <onegin/model_file.hpp>
#include <onegin/onegin.hpp>
#include <vector>

int main() {
  const onegin::Hmm moods({2.0 / 3, 1.0 / 3}, {{0.8, 0.2}, {0.4, 0.6}},
                          onegin::categorical({{0.8, 0.2}, {0.4, 0.6}}));
  const std::vector<int> days = {0, 0, 1, 1, 1, 0};
  std::cout << std::setprecision(17) << onegin::from_json(to_json(moods)).log_likelihood(days);
}
