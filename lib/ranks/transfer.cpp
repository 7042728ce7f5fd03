#include "lib/ranks/transfer.h"

#include <algorithm>
#include <utility>

#include "lib/runtime/copies.h"

namespace tessera {
namespace {

constexpr std::size_t alignment = 256;

}  // namespace

Shares reversed(Shares shares) {
  for (Share& share : shares) std::swap(share.sent, share.received);
  return shares;
}

Transfer::Transfer(Device& device, Communicator& ranks, const std::string& name)
    : device_(device),
      ranks_(ranks),
      name_(name),
      private_outgoing_(device, name),
      incoming_(device, name),
      staged_out_(device),
      staged_in_(device),
      packed_(device) {}

std::byte* Transfer::begin_round(const Shares& shares, std::size_t item_bytes) {
  legs_.clear();
  std::size_t sent = 0;
  std::size_t received = 0;
  for (const Share& share : shares) {
    if (share.sent == 0 && share.received == 0) continue;
    const Span out{sent, share.sent * item_bytes};
    const Span in{received, share.received * item_bytes};
    legs_.push_back({share.peer, ranks_.path_to(share.peer), out, in, {}, {}});
    sent += out.bytes;
    received += in.bytes;
  }
  const auto takes = [&](Path path) {
    return std::any_of(legs_.begin(), legs_.end(),
                       [&](const Leg& leg) { return leg.path == path && leg.peer != ranks_.me(); });
  };
  incoming_.reserve(received);
  if (takes(Path::staged)) {
    staged_out_.reserve(sent);
    staged_in_.reserve(received);
  }
  if (takes(Path::same_gpu)) return outgoing_ = next_exported_half(sent);
  private_outgoing_.reserve(sent);
  return outgoing_ = private_outgoing_.data();
}

// Rounds take the halves in turn. A peer has copied one round's items by the time that it announces
// its own for the next, so the half is free for the round after.
std::byte* Transfer::next_exported_half(std::size_t bytes) {
  if (exported_.empty() || 2 * bytes > exported_.back()->bytes()) {
    const std::size_t half = (bytes + bytes / 4) / alignment * alignment + alignment;
    exported_.push_back(std::make_unique<ExportedMemory>(device_, name_, 2 * half));
  }
  const ExportedMemory& memory = *exported_.back();
  second_half_ = !second_half_;
  const std::size_t start = second_half_ ? memory.bytes() / 2 : 0;
  for (Leg& leg : legs_) leg.mine = {memory.handle(), start + leg.out.offset};
  return memory.data() + start;
}

// One copy for each run of peers on the staged path.
void Transfer::copy_staged(Stream& stream, Span Leg::*span, std::byte* to,
                           const std::byte* from) const {
  Span run{0, 0};
  for (const Leg& leg : legs_) {
    if (leg.path == Path::staged && leg.peer != ranks_.me()) {
      run.bytes += (leg.*span).bytes;
      continue;
    }
    stream.copy(to + run.offset, from + run.offset, run.bytes);
    run = {(leg.*span).offset + (leg.*span).bytes, 0};
  }
  stream.copy(to + run.offset, from + run.offset, run.bytes);
}

void Transfer::post(Stream& stream) {
  copy_staged(stream, &Leg::out, staged_out_.data(), outgoing_);
  stream.record(packed_);
  waited_ = false;
}

void Transfer::wait_for_post() {
  if (!std::exchange(waited_, true)) packed_.synchronize();
}

const std::byte* Transfer::open(int peer, const Address& address) {
  std::unique_ptr<ImportedMemory>& memory = imported_[peer];
  if (!memory || memory->handle() != address.memory) {
    memory = std::make_unique<ImportedMemory>(device_, address.memory);
  }
  return memory->data() + address.offset;
}

const std::byte* Transfer::end_round(Stream& stream) {
  if (legs_.empty()) return nullptr;
  wait_for_post();
  std::vector<Communicator::Message> sends, receives;
  for (Leg& leg : legs_) {
    if (leg.peer == ranks_.me()) continue;
    if (leg.path == Path::same_gpu) {
      sends.push_back({leg.peer, &leg.mine, sizeof(Address)});
      receives.push_back({leg.peer, &leg.theirs, sizeof(Address)});
      ranks_.count_bytes_beside_mpi(leg.out.bytes);
      continue;
    }
    const bool direct = leg.path == Path::direct;
    sends.push_back(
        {leg.peer, (direct ? outgoing_ : staged_out_.data()) + leg.out.offset, leg.out.bytes});
    receives.push_back(
        {leg.peer, (direct ? incoming_.data() : staged_in_.data()) + leg.in.offset, leg.in.bytes});
  }
  ranks_.exchange(sends, receives);

  copy_staged(stream, &Leg::in, incoming_.data(), staged_in_.data());
  std::vector<Copy> copies;
  for (const Leg& leg : legs_) {
    std::byte* to = incoming_.data() + leg.in.offset;
    if (leg.peer == ranks_.me()) {
      copies.push_back({outgoing_ + leg.out.offset, to, leg.in.bytes});
    } else if (leg.path == Path::same_gpu && leg.in.bytes > 0) {
      copies.push_back({open(leg.peer, leg.theirs), to, leg.in.bytes});
    }
  }
  copy_together(stream, copies);
  return incoming_.data();
}

}  // namespace tessera
