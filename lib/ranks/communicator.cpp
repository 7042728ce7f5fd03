#include "lib/ranks/communicator.h"

#include <dlfcn.h>
#include <mpi.h>

#include <algorithm>
#include <array>

#include "lib/runtime/error.h"

namespace tessera {
namespace {

// LAMMPS's own messages on this communicator have tag 0.
constexpr int tag = 7331;

// Open MPI and MPICH have this query. It is looked up at run time, so one build serves any flavour.
std::optional<bool> mpi_says_cuda_aware() {
  void* query = dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
  if (query == nullptr) return std::nullopt;
  // Open MPI 4 answers for how it was built, also when that support is switched off.
  const auto* switched_on = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
  return reinterpret_cast<int (*)()>(query)() != 0 && (switched_on == nullptr || *switched_on);
}

struct Location {
  std::array<char, MPI_MAX_PROCESSOR_NAME> node;
  DeviceIdentity gpu;

  bool operator==(const Location& b) const { return node == b.node && gpu == b.gpu; }
};

}  // namespace

Communicator::Communicator(const Device& device, const Settings& settings) {
  if (!settings.communicator) return;
  communicator_ = *settings.communicator;
  MPI_Comm_size(MPI_Comm_f2c(communicator_), &count_);
  MPI_Comm_rank(MPI_Comm_f2c(communicator_), &me_);
  if (!several()) return;

  const std::optional<bool> aware = Device::is_gpu ? mpi_says_cuda_aware() : std::nullopt;
  const bool direct = !any(!settings.gpu_aware.value_or(aware.value_or(false)));
  if (any(direct && aware == false)) {
    throw SharedError(
        "package gpu has gpu/aware on, but this MPI says that it is not CUDA-aware. Leave the "
        "keyword out, or use a CUDA-aware MPI");
  }

  Location mine{{}, Device::visible()[device.index()]};
  int length = 0;
  MPI_Get_processor_name(mine.node.data(), &length);
  const std::vector<Location> locations = gather(mine);
  const auto on_my_node = [&](const Location& location) { return location.node == mine.node; };
  count_on_node_ = static_cast<int>(std::count_if(locations.begin(), locations.end(), on_my_node));
  gpu_of_.clear();
  paths_.clear();
  for (const Location& location : locations) {
    gpu_of_.push_back(static_cast<int>(std::find(locations.begin(), locations.end(), location) -
                                       locations.begin()));
    const bool bypass_mpi = location == mine && !settings.gpu_aware;
    paths_.push_back(bypass_mpi ? Path::same_gpu : (direct ? Path::direct : Path::staged));
  }
}

void Communicator::sum(double* values, int count) {
  if (!several()) return;
  ++traffic_.collectives;
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_Comm_f2c(communicator_));
}

void Communicator::largest(double* values, int count) {
  if (!several()) return;
  ++traffic_.collectives;
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_MAX, MPI_Comm_f2c(communicator_));
}

void Communicator::gather_in_place(void* all, int bytes_each) {
  if (!several()) return;
  ++traffic_.collectives;
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all, bytes_each, MPI_BYTE, MPI_Comm_f2c(communicator_));
}

std::vector<int> Communicator::all_to_all(const std::vector<int>& for_each_rank) {
  std::vector<int> received = for_each_rank;
  if (!several()) return received;
  ++traffic_.collectives;
  MPI_Alltoall(for_each_rank.data(), 1, MPI_INT, received.data(), 1, MPI_INT,
               MPI_Comm_f2c(communicator_));
  return received;
}

void Communicator::exchange(const std::vector<Message>& sends,
                            const std::vector<Message>& receives) {
  MPI_Comm communicator = MPI_Comm_f2c(communicator_);
  std::vector<MPI_Request> requests;
  requests.reserve(sends.size() + receives.size());
  for (const Message& message : receives) {
    if (message.bytes == 0) continue;
    MPI_Irecv(message.data, static_cast<int>(message.bytes / 4), MPI_INT32_T, message.peer, tag,
              communicator, &requests.emplace_back());
  }
  for (const Message& message : sends) {
    if (message.bytes == 0) continue;
    MPI_Isend(message.data, static_cast<int>(message.bytes / 4), MPI_INT32_T, message.peer, tag,
              communicator, &requests.emplace_back());
    traffic_.bytes += message.bytes;
    ++traffic_.messages;
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace tessera
