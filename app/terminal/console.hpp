#pragma once

#include <condition_variable>
#include <mutex>
#include <ostream>
#include <string>
#include <thread>

#include "compare/timing.hpp"

namespace gpuduel::app {

enum ExitCode { fine = 0, outputs_differ = 1, bad_input = 2, device_failed = 3 };

/// Results on one stream; notes, and on a terminal a progress bar, on the other. Whatever it is given,
/// it lets no escape code through.
class Console {
 public:
  Console(std::ostream& out, std::ostream& err, bool shows_progress);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void print(std::string_view text);
  void note(std::string_view line);
  /// Whole lines, as another console wrote them.
  void relay_notes(std::string_view lines) { write(err_, lines); }
  /// Whole lines on the stream of notes, without the program's name.
  void print_error(std::string_view text) { write(err_, text); }

  /// The bar appears only once the work has taken a while.
  void progress(double fraction_done, std::string_view activity);

 private:
  void write(std::ostream& stream, std::string_view text);
  void erase_bar();
  void redraw_until(const std::stop_token& stop);

  std::ostream& out_;
  std::ostream& err_;
  std::mutex mutex_;
  Stopwatch stopwatch_;
  double fraction_done_ = 0;
  std::string activity_;
  bool bar_is_shown_ = false;
  std::jthread redrawing_;
};

}  // namespace gpuduel::app
