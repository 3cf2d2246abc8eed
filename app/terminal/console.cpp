#include "terminal/console.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/printable.hpp"

namespace gpuduel::app {

Console::Console(std::ostream& out, std::ostream& err, bool shows_progress) : out_(out), err_(err) {
  if (shows_progress) redrawing_ = std::jthread([this](const std::stop_token& stop) { redraw_until(stop); });
}

Console::~Console() {
  redrawing_ = {};
  erase_bar();
}

void Console::print(std::string_view text) { write(out_, text); }
void Console::note(std::string_view line) { write(err_, fmt::format("gpuduel: {}\n", line)); }

void Console::write(std::ostream& stream, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  stream << printable_lines(text) << std::flush;
}

void Console::progress(double fraction_done, std::string_view activity) {
  const std::scoped_lock lock(mutex_);
  fraction_done_ = fraction_done;
  activity_ = printable(activity);
}

void Console::erase_bar() {
  if (std::exchange(bar_is_shown_, false)) err_ << "\r\033[K" << std::flush;
}

void Console::redraw_until(const std::stop_token& stop) {
  constexpr std::size_t width = 20;
  std::condition_variable_any woken;
  std::unique_lock lock(mutex_);
  while (!woken.wait_for(lock, stop, std::chrono::milliseconds(500), [&] { return stop.stop_requested(); })) {
    if (activity_.empty()) continue;
    const std::string done(static_cast<std::size_t>(fraction_done_ * width), '#');
    err_ << fmt::format("\r\033[K[{:-<{}}] {:.0f} s  {:.48}", done, width, stopwatch_.milliseconds() / 1000,
                        activity_)
         << std::flush;
    bar_is_shown_ = true;
  }
}

}  // namespace gpuduel::app
