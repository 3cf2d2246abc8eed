#include "counters/requests.hpp"

#include <algorithm>
#include <bit>

namespace gpuduel::simulator {
namespace {

constexpr unsigned sector_bytes = 32;
constexpr unsigned bank_bytes = 4;
constexpr unsigned wavefront_bytes = 32 * bank_bytes;

/// The distinct pieces of one size that some lanes touch.
class Pieces {
 public:
  Pieces(const Request& request, unsigned lanes, unsigned piece_bytes) {
    const int shift = std::countr_zero(piece_bytes);
    for (; lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t piece = request.addresses[std::countr_zero(lanes)] >> shift;
      if (count_ == 0 || piece != numbers_[count_ - 1]) numbers_[count_++] = piece;
    }
    if (std::ranges::is_sorted(begin(), end())) return;
    std::sort(numbers_.data(), numbers_.data() + count_);
    count_ = std::unique(numbers_.data(), numbers_.data() + count_) - numbers_.data();
  }

  unsigned size() const { return count_; }
  const std::uint32_t* begin() const { return numbers_.data(); }
  const std::uint32_t* end() const { return numbers_.data() + count_; }

 private:
  std::array<std::uint32_t, warpSize> numbers_{};
  unsigned count_ = 0;
};

/// Whether each lane has the address of the lane whose number differs in `bit`, where both are active.
bool is_in_pairs(const Request& request, unsigned bit) {
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    const unsigned both = 1U << lane | 1U << (lane ^ bit);
    if ((request.lanes & both) == both && request.addresses[lane] != request.addresses[lane ^ bit])
      return false;
  }
  return true;
}

}  // namespace

void add_global_request(Traffic& traffic, const Request& request) {
  const unsigned wanted_bytes = Pieces(request, request.lanes, request.bytes).size() * request.bytes;
  ++traffic.requests;
  traffic.transfers += Pieces(request, request.lanes, sector_bytes).size();
  traffic.ideal_transfers += (wanted_bytes + sector_bytes - 1) / sector_bytes;
}

void add_shared_request(Traffic& traffic, const Request& request, bool is_load) {
  // Wide values are served half or a quarter of a warp at a time, or twice as many lanes if they load in
  // pairs.
  const unsigned piece_bytes = std::max(request.bytes, bank_bytes);
  const unsigned pieces_across = wavefront_bytes / piece_bytes;
  unsigned group = pieces_across;
  if (is_load && group < warpSize && (is_in_pairs(request, 1) || is_in_pairs(request, 2))) group *= 2;

  ++traffic.requests;
  for (unsigned first = 0; first < warpSize; first += group) {
    const unsigned lanes = request.lanes & (~0U >> (warpSize - group) << first);
    if (lanes == 0) continue;
    std::array<std::uint8_t, warpSize> in_bank{};
    for (const std::uint32_t piece : Pieces(request, lanes, piece_bytes))
      ++in_bank[piece & (pieces_across - 1)];
    traffic.transfers += std::ranges::max(in_bank);
    ++traffic.ideal_transfers;
  }
}

}  // namespace gpuduel::simulator
