#include "device/stream.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <vector>

namespace ordo_bench {

#ifdef KOKKOS_ENABLE_CUDA

void check_cuda(cudaError_t error, const char* call) {
  if (error != cudaSuccess) {
    // Reading the last error clears it, so that the next call is not blamed for it.
    static_cast<void>(cudaGetLastError());
    throw std::runtime_error(std::string(call) + " failed: " + cudaGetErrorString(error));
  }
}

namespace {

// The default stream cannot be captured.
std::shared_ptr<CUstream_st> create_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream), "cudaStreamCreate");
  return {stream, cudaStreamDestroy};
}

}  // namespace

struct Stream::State {
  std::shared_ptr<CUstream_st> stream = create_stream();
  ExecutionSpace space{stream.get()};
  std::vector<std::shared_ptr<CUevent_st>> events;
};

std::string Stream::device_name() const {
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, space().cuda_device()),
             "cudaGetDeviceProperties");
  return properties.name;
}

void Stream::mark(std::size_t slot) {
  while (state_->events.size() <= slot) {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreate(&event), "cudaEventCreate");
    state_->events.emplace_back(event, cudaEventDestroy);
  }
  check_cuda(cudaEventRecord(state_->events[slot].get(), state_->stream.get()), "cudaEventRecord");
}

bool Stream::reached(std::size_t slot) const {
  const cudaError_t status = cudaEventQuery(state_->events.at(slot).get());
  if (status == cudaErrorNotReady) {
    static_cast<void>(cudaGetLastError());
    return false;
  }
  check_cuda(status, "cudaEventQuery");
  return true;
}

double Stream::microseconds_between(std::size_t first_slot, std::size_t second_slot) const {
  float milliseconds = 0;
  check_cuda(cudaEventElapsedTime(&milliseconds, state_->events.at(first_slot).get(),
                                  state_->events.at(second_slot).get()),
             "cudaEventElapsedTime");
  return 1000.0 * milliseconds;
}

std::function<void()> Stream::capture(const std::function<void()>& queue) const {
  cudaStream_t stream = state_->stream.get();
  cudaGraph_t graph = nullptr;
  check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "cudaStreamBeginCapture");
  try {
    queue();
  } catch (...) {
    // The stream is of no use to later cases until its capture ends.
    if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) {
      cudaGraphDestroy(graph);
    }
    static_cast<void>(cudaGetLastError());
    throw;
  }
  check_cuda(cudaStreamEndCapture(stream, &graph), "cudaStreamEndCapture");
  const std::shared_ptr<CUgraph_st> graph_owner(graph, cudaGraphDestroy);

  cudaGraphExec_t executable = nullptr;
  check_cuda(cudaGraphInstantiateWithFlags(&executable, graph, 0), "cudaGraphInstantiate");
  const std::shared_ptr<CUgraphExec_st> replay(executable, cudaGraphExecDestroy);
  return [replay, stream] { check_cuda(cudaGraphLaunch(replay.get(), stream), "cudaGraphLaunch"); };
}

#else

struct Stream::State {
  ExecutionSpace space;
  std::vector<std::chrono::steady_clock::time_point> times;
};

std::string Stream::device_name() const {
  return std::string(ExecutionSpace::name()) + " with " + std::to_string(space().concurrency()) +
         " threads";
}

void Stream::mark(std::size_t slot) {
  state_->times.resize(std::max(state_->times.size(), slot + 1));
  space().fence();
  state_->times[slot] = std::chrono::steady_clock::now();
}

bool Stream::reached(std::size_t slot) const { return slot < state_->times.size(); }

double Stream::microseconds_between(std::size_t first_slot, std::size_t second_slot) const {
  const auto elapsed = state_->times.at(second_slot) - state_->times.at(first_slot);
  return std::chrono::duration<double, std::micro>(elapsed).count();
}

std::function<void()> Stream::capture(const std::function<void()>& /*queue*/) const {
  throw std::runtime_error("graphs need CUDA, but this is " + device_name());
}

#endif

Stream::Stream() : state_(std::make_unique<State>()) {}

Stream::~Stream() = default;

const ExecutionSpace& Stream::space() const { return state_->space; }

}  // namespace ordo_bench
