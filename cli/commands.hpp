#pragma once

#include "command.hpp"

// One file each. A new command also takes a line in main.cpp.

namespace onegin::cli {

Command fit_command();
Command score_command();
Command decode_command();
Command filter_command();
Command forecast_command();
Command update_command();
Command sample_command();
Command show_command();
Command report_command();
Command chain_command();
Command classify_command();
Command tag_command();
Command profile_command();
Command code_command();
Command match_command();
Command completion_command(const Command& root);

}  // namespace onegin::cli
