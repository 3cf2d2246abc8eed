#include "instrumentation/watcher.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "errors.hpp"
#include "findings/wording.hpp"
#include "scheduler.hpp"

namespace gpuduel::simulator {
namespace {

/// A thread that reads one value from one flag so many times in a row is waiting for another.
constexpr unsigned repeats_in_a_spin = 1000;

/// threadIdx and its kin.
bool is_coordinate(const void* address) {
  const std::array<const void*, 4> all{&threadIdx, &blockIdx, &blockDim, &gridDim};
  return std::ranges::any_of(all, [&](const void* first) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(first) <
           sizeof(uint3);
  });
}

}  // namespace

Watcher& watcher() {
  static Watcher& only = *new Watcher;
  return only;
}

void Watcher::watch(Watching what) {
  watching_ = what;
  forget_addresses();
  synchronise();
  ++arrays_version;
}

Findings Watcher::findings() {
  Findings all = log_.resolve(lines_);
  all.launches = counters_.resolve(lines_);
  return all;
}

void Watcher::clear() {
  log_.clear();
  counters_.clear();
  findings_told_ = 0;
  for (AccessSite& site : sites_) site.reported = 0;
  watch(watching_);
}

void Watcher::access(Operation operation, const void* address, std::size_t bytes, CodeAddress code) {
  if (is_in_kernel() && !is_local(address)) access(operation, address, bytes, code, widest_request);
}

void Watcher::access(Operation operation, const void* address, std::size_t bytes, CodeAddress code,
                     unsigned widest) {
  const Touch touch{operation, address, bytes, running_thread->number, &sites_.at(code)};
  if (!touch.site->covers(address, bytes) && !find_memory(touch)) {
    report_stray(touch);
    // No object is alive here, on a stack that is dropped.
    if (!fatal_problem_.empty()) abandon_launch(fatal_problem_.c_str());
    return;
  }
  Array* const array = touch.site->array;
  if (array == nullptr) return;
  if (operation != Operation::load && operation != Operation::store && is_spinning(touch)) yield();

  if (watching_.checks && array != &host_memory_) {
    const OutsideKernel outside;
    checker_.check(touch, *array);
  }
  if (watching_.counts) count(touch, *array, widest);
}

bool Watcher::find_memory(const Touch& touch) {
  AccessSite& site = *touch.site;
  Array* const array = array_around(touch.address);
  if (array != nullptr && array->holds(touch.address, touch.bytes)) {
    site.remember(array->first, array->bytes, array);
    return true;
  }
  if (array != nullptr) return false;
  if (is_coordinate(touch.address)) {
    site.remember(touch.address, touch.bytes, nullptr);
    return true;
  }
  // The system is slow to ask, and its answers hold for whole pages.
  constexpr std::size_t smallest_page = 4096;
  const std::byte* const page = static_cast<const std::byte*>(touch.address) -
                                reinterpret_cast<std::uintptr_t>(touch.address) % smallest_page;
  const bool is_constant = is_read_only(touch.address);
  const bool may_use_host = !watching_.checks || !watching_.separate_memories;
  if (!is_constant && !(may_use_host && is_mapped(touch.address))) return false;
  site.remember(page, smallest_page, is_constant ? nullptr : &host_memory_);
  return true;
}

void Watcher::report_stray(const Touch& touch) {
  const OutsideKernel outside;
  const bool is_store = !is_load(touch.operation);
  const Array* const array = array_around(touch.address);
  const bool is_beside =
      array != nullptr && array->offset_of(touch.address) + touch.bytes + (array->first - array->low) <=
                              static_cast<std::size_t>(array->high - array->low);
  if (is_beside) {
    if (!watching_.checks) return;
    has_seen_overrun_ = has_seen_overrun_ || is_store;
    if (!touch.site->is_first(FaultKind::out_of_bounds)) return;
  }
  Stray stray = array == nullptr ? stray_in_host_memory(touch, names_)
                                 : stray_beside(*array, touch.address, is_store, names_);
  if (array != nullptr) stray.is_harmless = is_beside;
  log_.add({stray.kind, call_stack(touch.site->code),
            text("kernel ", kernel_, ": ", thread_name(touch.thread, blockIdx), ' ', stray.problem)});
  if (!stray.is_harmless) fatal_problem_ = "it " + stray.problem;
  if (stray.is_harmless && array == nullptr) touch.site->remember(touch.address, touch.bytes, nullptr);
}

void Watcher::count(const Touch& touch, const Array& array, unsigned widest) {
  if (array.kind == MemoryKind::constant) return;
  const OutsideKernel outside;
  if (touch.operation == Operation::atomic_update || touch.operation == Operation::atomic_exchange) {
    counters_.visit(*touch.site, touch.thread,
                    array.kind == MemoryKind::shared ? Event::shared_atomic : Event::global_atomic);
    return;
  }
  const bool loads = is_load(touch.operation);
  Event event = loads ? Event::global_load : Event::global_store;
  if (array.kind == MemoryKind::shared) event = loads ? Event::shared_load : Event::shared_store;
  const unsigned piece =
      1U << std::countr_zero(reinterpret_cast<std::uintptr_t>(touch.address) | touch.bytes | widest);
  for (std::size_t offset = 0; offset < touch.bytes; offset += piece)
    counters_.visit(*touch.site, touch.thread, event, static_cast<const std::byte*>(touch.address) + offset,
                    piece);
}

void Watcher::step(CodeAddress code) {
  const OutsideKernel outside;
  counters_.visit(sites_.at(code), outside.thread().number, Event::step);
}

/// A plain run hangs in a loop that waits without a pause. Here the other threads get their turn.
bool Watcher::is_spinning(const Touch& touch) {
  Spin now{.flag = touch.address, .thread = touch.thread};
  std::memcpy(&now.value, touch.address, std::min(touch.bytes, sizeof now.value));
  if (now.flag == spin_.flag && now.value == spin_.value && now.thread == spin_.thread)
    now.repeats = spin_.repeats + 1;
  spin_ = now;
  return now.repeats % repeats_in_a_spin == repeats_in_a_spin - 1;
}

Watcher::Clearance Watcher::host_access(Operation operation, const void* address, std::size_t bytes,
                                        CodeAddress code) {
  const auto number = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  const Array* const array = array_around(address);
  if (array == nullptr) {
    const auto below = arrays().lower_bound(static_cast<const std::byte*>(address));
    const std::uintptr_t first = below == arrays().end() ? 0 : number(below->second.high);
    return {first, (below == arrays().begin() ? UINTPTR_MAX : number(std::prev(below)->first)) - first};
  }

  const Clearance whole{number(array->low), static_cast<std::size_t>(array->high - array->low)};
  const bool is_store = !is_load(operation);
  const char* const access = is_store ? "Host code writes " : "Host code reads ";
  const bool is_shared_with_host = array->kind == MemoryKind::managed || array->kind == MemoryKind::pinned;
  if (!is_shared_with_host && watching_.separate_memories) {
    // The constructor of a __shared__ variable outside any function runs on the host.
    if (array->kind == MemoryKind::shared) return whole;
    const bool is_variable = array->origin == Origin::declared;
    const char* const symbol_copy = is_store ? "cudaMemcpyToSymbol." : "cudaMemcpyFromSymbol.";
    fault(FaultKind::wrong_memory,
          text(access, element_for_host(*array, address), ", which is in the device's memory. Copy it with ",
               is_variable ? symbol_copy : "cudaMemcpy, or allocate it with cudaMallocManaged."),
          code);
    return whole;
  }
  if (!array->holds(address, bytes)) {
    fault(FaultKind::out_of_bounds, "Host code " + stray_beside(*array, address, is_store, {}).problem, code);
    return whole;
  }
  const bool is_plain = operation == Operation::load || operation == Operation::store;
  if (!is_plain || !is_shared_with_host || !checker_.may_be_running())
    return {number(array->first), array->bytes};

  const CodeAddress rival = checker_.rival_of_host(*array, address, is_store);
  if (rival == nullptr) return {};
  log_.add({FaultKind::race, call_stack(code),
            text(access, element_for_host(*array, address), " on this line, and a kernel uses it at "), rival,
            ". A launch returns before its kernel has run: call cudaDeviceSynchronize() first."});
  tell_of_findings();
  return whole;
}

void Watcher::begin_launch(std::string_view kernel) {
  kernel_ = kernel;
  blocks_begun_ = 0;
  has_seen_overrun_ = false;
  fatal_problem_.clear();
  names_.begin_launch();
  checker_.begin_launch(kernel);
  if (watching_.counts) counters_.begin_launch(kernel);
}

void Watcher::end_launch(std::size_t shared_bytes) {
  if (watching_.counts) counters_.end_launch(shared_bytes);
  ++arrays_version;
  tell_of_findings();
}

void Watcher::begin_block() {
  ++blocks_begun_;
  spin_ = {};
  checker_.ordering().begin_block();
}

void Watcher::end_block() {
  checker_.finish_stores();
  counters_.end_requests();
}

void Watcher::pass_barrier(CodeAddress barrier, unsigned returned_threads) {
  const OutsideKernel outside;
  checker_.ordering().pass_barrier();
  if (watching_.counts) counters_.pass_barrier(barrier);
  if (returned_threads == 0 || !sites_.at(barrier).is_first(NoteKind::early_return)) return;
  log_.add({.stack = {barrier},
            .message = text(
                "kernel ", kernel_, ": in block ", coordinates(blockIdx), ", ",
                counted(returned_threads, "thread"),
                " returned before this barrier. NVIDIA's GPUs go on without them, but CUDA does not promise "
                "it: let every thread come to the barrier.")});
}

void Watcher::join_lanes(unsigned warp, unsigned lanes, WarpOp op) {
  const OutsideKernel outside;
  // CUDA promises an order of memory only for __syncwarp.
  if (op == WarpOp::sync) checker_.ordering().join_lanes(warp, lanes);
  checker_.ordering().share_fences(warp, lanes);
  if (lanes == ~0U) counters_.end_requests();
}

void Watcher::end_copy(const void* target, std::size_t bytes) {
  const OutsideKernel outside;
  const Array* const array = array_around(target);
  if (array != nullptr && array->holds(target, bytes)) checker_.end_copy(*array, target, bytes);
}

void Watcher::fence(FenceScope scope) {
  if (!is_in_kernel()) return;
  const OutsideKernel outside;
  checker_.ordering().fence(outside.thread().number, scope);
}

void Watcher::name_pointer(const void* pointer, const char* name, std::size_t element_bytes) {
  if (!is_in_kernel() || blocks_begun_ > 1) return;
  const OutsideKernel outside;
  names_.add_pointer(pointer, name, element_bytes);
}

void Watcher::fill(Array& array, std::size_t offset, std::size_t bytes) {
  if (watching_.checks) Checker::fill(array, offset, bytes);
}

void Watcher::excuse(const void* first, std::size_t bytes) {
  const OutsideKernel outside;
  Array* const array = array_around(first);
  if (array != nullptr && array->holds(first, bytes))
    Checker::mark_written(*array, array->offset_of(first), bytes);
}

void Watcher::forget_addresses() {
  checker_.finish_stores();
  for (AccessSite& site : sites_) site.remember(nullptr, 0, nullptr);
}

void Watcher::synchronise() { checker_.synchronise(); }

void Watcher::fault(FaultKind kind, std::string message, CodeAddress code) {
  log_.add({kind, call_stack(code), std::move(message)});
  tell_of_findings();
}

void Watcher::note(std::string_view message) { log_.add({.message = std::string(message)}); }

void Watcher::tell_of_findings() {
  if (on_finding != nullptr && std::exchange(findings_told_, log_.size()) != log_.size()) on_finding();
}

void start_watching(Watching what) {
  const std::scoped_lock lock(device_mutex());
  watcher().watch(what);
  observer = &watcher();
}

void stop_watching() {
  const std::scoped_lock lock(device_mutex());
  observer = nullptr;
}

Findings take_findings() {
  const std::scoped_lock lock(device_mutex());
  Findings found = watcher().findings();
  watcher().clear();
  return found;
}

}  // namespace gpuduel::simulator
