// A GPU instance on a stream of its own, which can capture graphs.
#pragma once

#include "support/space_backend.hpp"

#if defined(ORDO_TEST_HAS_GPU)

#if defined(KOKKOS_ENABLE_CUDA)
#define ORDO_TEST_GPU(name) cuda##name
#else
#define ORDO_TEST_GPU(name) hip##name
#endif

namespace ordo::test {

inline void require(ORDO_TEST_GPU(Error_t) status, const char* step) {
  if (status == ORDO_TEST_GPU(Success)) return;
  static_cast<void>(ORDO_TEST_GPU(GetLastError)());  // so that later tests do not inherit it
  throw std::logic_error(std::string(step) + ": " + ORDO_TEST_GPU(GetErrorString)(status));
}

// A base class, so that the stream outlives the instance.
struct OwnedStream {
  ORDO_TEST_GPU(Stream_t) stream = nullptr;

  OwnedStream() {
    require(ORDO_TEST_GPU(StreamCreateWithFlags)(&stream, ORDO_TEST_GPU(StreamNonBlocking)),
            "creating a stream");
  }
  ~OwnedStream() { static_cast<void>(ORDO_TEST_GPU(StreamDestroy)(stream)); }
};

class GraphBackend : private OwnedStream, public DefaultBackend {
 public:
  GraphBackend() : DefaultBackend(execution_space(stream)) {}

  bool replays() const override { return true; }

  // The global mode is the strictest: an allocation or a wait on any thread spoils the capture.
  std::function<void()> capture(const std::function<void()>& queue) override {
    require(ORDO_TEST_GPU(StreamBeginCapture)(stream, ORDO_TEST_GPU(StreamCaptureModeGlobal)),
            "beginning a capture");
    std::exception_ptr thrown;
    try {
      queue();
    } catch (...) {
      thrown = std::current_exception();
    }
    ORDO_TEST_GPU(Graph_t) graph = nullptr;
    require(ORDO_TEST_GPU(StreamEndCapture)(stream, &graph), "ending a capture");
    const std::shared_ptr<void> graph_owner(
        nullptr, [graph](void*) { static_cast<void>(ORDO_TEST_GPU(GraphDestroy)(graph)); });
    if (thrown) std::rethrow_exception(thrown);
    return replay_of(graph);
  }

 private:
  std::function<void()> replay_of(ORDO_TEST_GPU(Graph_t) graph) const {
    ORDO_TEST_GPU(GraphExec_t) ready = nullptr;
    require(ORDO_TEST_GPU(GraphInstantiateWithFlags)(&ready, graph, 0), "instantiating a graph");
    const std::shared_ptr<void> owner(
        nullptr, [ready](void*) { static_cast<void>(ORDO_TEST_GPU(GraphExecDestroy)(ready)); });
    return [owner, ready, on = stream] {
      require(ORDO_TEST_GPU(GraphLaunch)(ready, on), "replaying a graph");
    };
  }
};

}  // namespace ordo::test

#undef ORDO_TEST_GPU

#endif
