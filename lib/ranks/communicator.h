#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "lib/runtime/device.h"

namespace tessera {

// How the contents of a device buffer reach another rank.
enum class Path {
  same_gpu,  // the receiver copies from the sender's device memory
  direct,    // MPI takes device pointers
  staged,    // through pinned memory
};

// Wraps one simulation's MPI communicator for the rest of lib, and knows which ranks share a GPU.
// Its calls block, and all ranks must make them in the same order. With one rank none reaches MPI.
class Communicator {
 public:
  struct Settings {
    // A Fortran handle, so that kernel sources need no mpi.h. Without one this rank is alone.
    std::optional<int> communicator;
    // The `gpu/aware` keyword. If set, it picks the direct or the staged path for every peer.
    std::optional<bool> gpu_aware;
  };

  struct Message {
    int peer;
    void* data;
    std::size_t bytes;  // a multiple of four
  };

  // What this rank has sent so far.
  struct Traffic {
    std::uint64_t bytes = 0;
    std::uint64_t messages = 0;
    std::uint64_t collectives = 0;
  };

  Communicator(const Device& device, const Settings& settings);

  int count() const { return count_; }
  int me() const { return me_; }
  int count_on_node() const { return count_on_node_; }
  bool several() const { return count_ > 1; }
  Path path_to(int peer) const { return paths_[peer]; }
  // The lowest rank on each rank's GPU.
  const std::vector<int>& gpu_of() const { return gpu_of_; }

  void sum(double* values, int count);
  void largest(double* values, int count);
  double sum(double value) {
    sum(&value, 1);
    return value;
  }
  double largest(double value) {
    largest(&value, 1);
    return value;
  }
  bool any(bool vote) { return largest(vote ? 1.0 : 0.0) > 0; }

  template <class T>
  std::vector<T> gather(const T& mine) {
    std::vector<T> all(count_, mine);
    gather_in_place(all.data(), sizeof(T));
    return all;
  }

  // Returns what each rank had for this one.
  std::vector<int> all_to_all(const std::vector<int>& for_each_rank);
  // Point to point: only the peers named take part.
  void exchange(const std::vector<Message>& sends, const std::vector<Message>& receives);

  const Traffic& traffic() const { return traffic_; }
  void count_bytes_beside_mpi(std::size_t bytes) { traffic_.bytes += bytes; }

 private:
  void gather_in_place(void* all, int bytes_each);

  int communicator_ = 0;
  int count_ = 1;
  int count_on_node_ = 1;
  int me_ = 0;
  std::vector<int> gpu_of_{0};
  std::vector<Path> paths_{Path::same_gpu};
  Traffic traffic_;
};

}  // namespace tessera
