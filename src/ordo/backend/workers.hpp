// Shares numbered tasks among the threads of a host instance.
#pragma once

#include <atomic>
#include <ordo/backend/vector.hpp>

namespace ordo::detail {

// Each thread starts on its own stretch of the tasks, as in a static loop, so that it mostly meets
// memory that it touched first. Then it helps with the others.
class TaskQueues {
 public:
  template <class Work>
  TaskQueues(int threads, int64_t tasks, const Work& work)
      : threads_(threads),
        queues_(smaller(threads, int{most_queues})),
        work_(&work),
        run_([](const void* erased, int thread, int64_t task) {
          (*static_cast<const Work*>(erased))(thread, task);
        }) {
    for (int i = 0; i < queues_; ++i) {
      queue_[i].next.store(tasks * i / queues_, std::memory_order_relaxed);
      queue_[i].end = tasks * (i + 1) / queues_;
    }
  }

  void drain(int thread) {
    for (int turn = 0; turn < queues_; ++turn) {
      Queue& queue = queue_[(thread * queues_ / threads_ + turn) % queues_];
      while (queue.next.load(std::memory_order_relaxed) < queue.end) {
        const int64_t task = queue.next.fetch_add(1, std::memory_order_relaxed);
        if (task < queue.end) run_(work_, thread, task);
      }
    }
  }

 private:
  static constexpr int most_queues = 64;

  // Two lines each, since processors fetch them in pairs.
  struct alignas(2 * cache_line_bytes) Queue {
    std::atomic<int64_t> next;
    int64_t end;
  };

  Queue queue_[most_queues];
  int threads_;
  int queues_;
  const void* work_;
  void (*run_)(const void*, int, int64_t);
};

struct DrainQueues {
  TaskQueues* queues;

  void operator()(int thread) const { queues->drain(thread); }
};

// The other host back ends have finished a launch when it returns.
template <class Space>
void finish_queued_work([[maybe_unused]] const Space& space) {
#if defined(KOKKOS_ENABLE_HPX)
  if constexpr (std::is_same_v<Space, Kokkos::Experimental::HPX>) space.fence();
#endif
}

// Calls work(thread, task) for each task, with thread < threads, and returns when all are done.
// One thread is the caller's, so nothing is woken; Kokkos Tools see a launch all the same.
template <class Space, class Work>
void share_tasks(const Space& space, const char* label, int threads, int64_t tasks,
                 const Work& work) {
  threads = static_cast<int>(clamped<int64_t>(tasks, 1, threads));
  TaskQueues queues(threads, tasks, work);
  finish_queued_work(space);
  if (threads > 1) {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(space, 0, threads).set_chunk_size(1),
                         DrainQueues{&queues});
    finish_queued_work(space);
    return;
  }
  const bool is_watched = Kokkos::Tools::profileLibraryLoaded();
  uint64_t launch = 0;
  if (is_watched)
    Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(space), &launch);
  queues.drain(0);
  if (is_watched) Kokkos::Tools::endParallelFor(launch);
}

}  // namespace ordo::detail
