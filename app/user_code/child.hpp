// Running a program that may hang, crash or print for ever. This guards against accidents, not attacks.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpuduel::user_code {

struct Limits {
  /// Of processor time, so that a busy machine gives the same verdict. A program that only waits gets
  /// several times as long.
  int seconds = 0;
  /// Of memory in use.
  int megabytes = 0;
  /// A compiler works in further processes. Only a limit on what they allocate reaches those.
  bool limits_allocation = false;
  /// Of what it prints.
  std::size_t kept_bytes = 4000;
  /// Of each file that it writes.
  int file_megabytes = 256;
};

struct Ending {
  bool is_success = false;
  bool is_out_of_time = false;
  /// Goes on from the program's name, as in "crashed (Segmentation fault)".
  std::string how;
  /// The start of its standard output and error.
  std::string printed;
};

struct Command {
  /// The program's path, and its arguments.
  std::vector<std::string> words;
  std::string folder = ".";
  /// Each is NAME=VALUE, and is added to this process's environment.
  std::vector<std::string> variables;
  /// If not empty, this file gets the standard output.
  std::string output_file;
};

/// With no standard input. When this returns, whatever the program started has ended too.
Ending run_child(const Command& command, const Limits& limits);

/// With this process's standard streams and no limits, as a shell would: Ctrl-C ends only the child.
/// `printed` stays empty.
Ending run_in_foreground(const Command& command);

/// Searches PATH, unless the name has a slash.
std::optional<std::string> find_program(const std::string& name);

}  // namespace gpuduel::user_code
