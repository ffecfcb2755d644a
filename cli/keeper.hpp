#pragma once

#include <functional>

namespace onegin::cli {

/// Runs `work`, which may never end, and gives it a function to call whenever it could be saved.
/// Calls `save` at some of those times, and when the work ends, fails or gets SIGINT or SIGTERM.
void keep_saving(const std::function<void(const std::function<void()>&)>& work,
                 const std::function<void()>& save);

}  // namespace onegin::cli
