// Sends each rank its stretch of this rank's sorted items. They cross the network once.
#pragma once

#include <numeric>
#include <ordo/call/storage.hpp>
#include <ordo/mpi/columns.hpp>
#include <ordo/mpi/options.hpp>
#include <ordo/mpi/ranks.hpp>

namespace ordo::detail {

template <class Device>
class Exchange {
  using Memory = typename Device::execution_space::memory_space;

 public:
  // For the most that this rank sends and receives. Allocates the host's buffers if it `stages`.
  Exchange(const Device& device, const Ranks& ranks, size_t message_bytes, bool stages,
           size_t sent_bytes, size_t received_bytes)
      : device_(device),
        ranks_(ranks),
        message_bytes_(static_cast<int64_t>(message_bytes)),
        stages_(stages),
        outgoing_(stages ? sent_bytes : 0),
        incoming_(stages ? received_bytes : 0) {}

  // Rank r gets the items from cuts[r] on. Returns where each rank's run starts among those
  // received, and their end. `packed` has room for any column of `sent` that is not dense.
  std::vector<int64_t> run(const ColumnList& sent, const std::vector<int64_t>& cuts,
                           const ColumnList& received, char* packed, mpi::Report& report) const {
    std::vector<int64_t> counts(ranks_.size());
    for (size_t rank = 0; rank < counts.size(); ++rank) counts[rank] = cuts[rank + 1] - cuts[rank];
    counts = ranks_.transpose(counts);
    std::vector<int64_t> runs(counts.size() + 1);
    std::partial_sum(counts.begin(), counts.end(), runs.begin() + 1);

    const int me = ranks_.rank();
    for (size_t i = 0; i < sent.size(); ++i) {
      const int64_t width = sent[i].array.width;
      const Column dense = sent[i].is_dense() ? sent[i] : sent[i].dense_at(packed);
      if (!sent[i].is_dense()) copy_items(device_, dense, sent[i], cuts.back());
      copy_items(device_, received[i].from(runs[me]), dense.from(cuts[me]), counts[me]);
      char* const from = stages_ ? outgoing_.data() : dense.at(0);
      char* const to = stages_ ? incoming_.data() : received[i].at(0);
      if (stages_) copy_others<Kokkos::HostSpace, Memory>(from, dense.at(0), cuts, width);
      device_.fence();
      transfer(from, cuts, to, runs, width, report);
      if (stages_) copy_others<Memory, Kokkos::HostSpace>(received[i].at(0), to, runs, width);
    }
    device_.fence();
    return runs;
  }

 private:
  // Enough to keep a network busy, and few enough for MPI's queues.
  static constexpr int peers_at_once = 16;

  // All but this rank's own stretch.
  template <class To, class From>
  void copy_others(char* to, const char* from, const std::vector<int64_t>& starts,
                   int64_t width) const {
    const int64_t after = starts[ranks_.rank() + 1] * width;
    copy_bytes<To, From>(device_.space(), to, from, starts[ranks_.rank()] * width);
    copy_bytes<To, From>(device_.space(), to + after, from + after, starts.back() * width - after);
  }

  // In step s, each rank sends to the one s above it, so no rank is everyone's first target.
  void transfer(const char* from, const std::vector<int64_t>& cuts, char* to,
                const std::vector<int64_t>& runs, int64_t width, mpi::Report& report) const {
    std::vector<MPI_Request> requests;
    const auto for_messages = [&](const std::vector<int64_t>& starts, int peer, const auto& post) {
      const int64_t end = starts[peer + 1] * width;
      for (int64_t byte = starts[peer] * width; byte < end; byte += message_bytes_)
        post(byte, static_cast<int>(smaller(message_bytes_, end - byte)), &requests.emplace_back());
    };
    const int size = ranks_.size();
    for (int step = 1; step < size; ++step) {
      const int source = (ranks_.rank() + size - step) % size;
      const int target = (ranks_.rank() + step) % size;
      for_messages(runs, source, [&](int64_t byte, int bytes, MPI_Request* request) {
        MPI_Irecv(to + byte, bytes, MPI_BYTE, source, 0, ranks_.comm(), request);
      });
      for_messages(cuts, target, [&](int64_t byte, int bytes, MPI_Request* request) {
        MPI_Isend(from + byte, bytes, MPI_BYTE, target, 0, ranks_.comm(), request);
        report.sent_bytes += bytes;
        ++report.sent_messages;
      });
      if (step % peers_at_once == 0 || step == size - 1) {
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        requests.clear();
      }
    }
  }

  Device device_;
  const Ranks& ranks_;
  int64_t message_bytes_;
  bool stages_;
  Storage<Kokkos::HostSpace> outgoing_;
  Storage<Kokkos::HostSpace> incoming_;
};

}  // namespace ordo::detail
