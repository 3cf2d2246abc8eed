#include "formats/draft_name.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <mutex>
#include <random>

#include <fmt/format.h>

namespace gpuduel::formats {
namespace {

using Handler = void (*)(int);

/// A signal handler may read only what needs no lock. Drafts past this many at once go unwatched.
constinit std::array<std::atomic<const char*>, 64> drafts{};
constinit std::mutex drafts_mutex;

void remove_drafts_and_die(int signal) {
  for (const std::atomic<const char*>& draft : drafts) {
    if (const char* const path = draft) unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_handlers(Handler from, Handler to) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == from) std::signal(signal, to);
  }
}

bool is_free(const char* slot) { return slot == nullptr; }

}  // namespace

DraftName::DraftName(const std::string& folder) {
  std::random_device random;
  path_ = fmt::format("{}/.gpuduel-{:08x}{:08x}", folder, random(), random());

  const std::scoped_lock lock(drafts_mutex);
  auto* const slot = std::ranges::find_if(drafts, is_free);
  if (slot == drafts.end()) return;
  slot_ = slot;
  *slot_ = path();
  replace_handlers(SIG_DFL, remove_drafts_and_die);
}

DraftName::~DraftName() {
  unlink(path());
  const std::scoped_lock lock(drafts_mutex);
  if (slot_ != nullptr) *slot_ = nullptr;
  if (std::ranges::all_of(drafts, is_free)) replace_handlers(remove_drafts_and_die, SIG_DFL);
}

}  // namespace gpuduel::formats
