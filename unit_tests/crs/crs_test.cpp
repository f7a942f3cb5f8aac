// The calls of <ordo/kokkos_kernels.hpp>. They are in one file so that the sorts compile once.
#include <gtest/gtest.h>

#include <cstdlib>
#include <ordo/kokkos_kernels.hpp>

#include "crs/device_crs.hpp"
#include "crs/rival.hpp"
#include "support/refusal.hpp"
#include "support/tool_events.hpp"

namespace ordo::test {
namespace {

// Stands in for KokkosSparse::SortAlgorithm, which Kernels 4.7 and earlier lack.
enum class SortAlgorithm { DEFAULT, BULK_SORT };
constexpr SortAlgorithm bulk = SortAlgorithm::BULK_SORT;

// What a caller has at hand, under short names.
struct Arguments {
  explicit Arguments(const HostCrs& input) : matrix(to_device(input)) {}

  Space exec;
  Matrix matrix;
  Graph graph = matrix.graph;
  ConstRowMap rows = graph.row_map;
  Entries entries = graph.entries;
  Values values = matrix.values;
  int columns = matrix.numCols();

  // Not empty, so that a call which leaves one alone is noticed.
  RowMap rows_out{"stale", 2};
  ConstRowMap const_rows_out = rows_out;
  Entries entries_out{"stale", 2};
  Values values_out{"stale", 2};
};

// Each of these gives the call all the samples, and compares its inputs and outputs afterwards.
class Overloads : public testing::Test {
 protected:
  using Sort = void (*)(Arguments&);
  using Merge = HostCrs (*)(Arguments&);

  static void expect_sorts(bool has_values, const std::vector<Sort>& calls) {
    for (const auto& [name, input] : samples()) {
      const HostCrs expected = after_sort(has_values, input);
      for (size_t call = 0; call < calls.size(); ++call) {
        Arguments arguments(input);
        calls[call](arguments);
        EXPECT_TRUE(same(to_host(arguments.matrix), expected)) << name << ", call " << call;
      }
    }
  }

  static void expect_merges(bool has_values, const std::vector<Merge>& calls) {
    for (const auto& [name, input] : samples()) {
      const HostCrs expected = has_values ? merged(input) : graph_of(merged(input));
      const HostCrs left = after_sort(has_values, input);
      for (size_t call = 0; call < calls.size(); ++call) {
        Arguments arguments(input);
        EXPECT_TRUE(same(calls[call](arguments), expected)) << name << ", call " << call;
        EXPECT_TRUE(same(to_host(arguments.matrix), left)) << name << ", input of call " << call;
      }
    }
  }

 private:
  static HostCrs after_sort(bool has_values, const HostCrs& input) {
    HostCrs result = sorted(input);
    if (!has_values) result.values = input.values;
    return result;
  }
};

// A lambda that makes one call, and returns RESULT.
#define CALL(...) [](Arguments& a) { ordo::__VA_ARGS__; }
#define MERGE(RESULT, ...) \
  [](Arguments& a) {       \
    ordo::__VA_ARGS__;     \
    return to_host RESULT; \
  }
#define RETURNED(...) [](Arguments& a) { return to_host(ordo::__VA_ARGS__); }

TEST_F(Overloads, SortCrsMatrix) {
  expect_sorts(
      true,
      {CALL(sort_crs_matrix(a.exec, a.rows, a.entries, a.values)),
       CALL(sort_crs_matrix(a.exec, a.rows, a.entries, a.values, a.columns, bulk)),
       CALL(sort_crs_matrix<Space, ConstRowMap, Entries, Values>(a.exec, a.rows, a.entries,
                                                                 a.values, a.columns)),
       CALL(sort_crs_matrix<Space, ConstRowMap, Entries, Values>(a.rows, a.entries, a.values)),
       CALL(sort_crs_matrix<Space>(a.rows, a.entries, a.values, a.columns, bulk)),
       CALL(sort_crs_matrix(a.rows, a.entries, a.values)),
       CALL(sort_crs_matrix(a.rows, a.entries, a.values, a.columns)),
       CALL(sort_crs_matrix(a.rows, a.entries, a.values, size_t{300}, bulk)),
       CALL(sort_crs_matrix<ConstRowMap, Entries, Values>(a.rows, a.entries, a.values)),
       CALL(sort_crs_matrix(a.exec, a.matrix)), CALL(sort_crs_matrix(a.exec, a.matrix, bulk)),
       CALL(sort_crs_matrix(a.matrix)), CALL(sort_crs_matrix<Matrix>(a.matrix, bulk))});
}

TEST_F(Overloads, SortCrsGraph) {
  expect_sorts(
      false,
      {CALL(sort_crs_graph(a.exec, a.rows, a.entries)),
       CALL(sort_crs_graph(a.exec, a.rows, a.entries, a.columns, bulk)),
       CALL(sort_crs_graph<Space, ConstRowMap, Entries>(a.exec, a.rows, a.entries, a.columns)),
       CALL(sort_crs_graph<Space, ConstRowMap, Entries>(a.rows, a.entries)),
       CALL(sort_crs_graph<Space>(a.rows, a.entries, bulk)),
       CALL(sort_crs_graph(a.rows, a.entries)), CALL(sort_crs_graph(a.rows, a.entries, a.columns)),
       CALL(sort_crs_graph<ConstRowMap, Entries>(a.rows, a.entries, a.columns, bulk)),
       CALL(sort_crs_graph(a.exec, a.graph)), CALL(sort_crs_graph(a.exec, a.graph, a.columns)),
       CALL(sort_crs_graph<Space, Graph>(a.exec, a.graph, a.columns, bulk)),
       CALL(sort_crs_graph(a.graph)), CALL(sort_crs_graph(a.graph, a.columns)),
       CALL(sort_crs_graph<Graph>(a.graph, a.columns, bulk))});
}

#define IN a.rows, a.entries, a.values
#define OUT a.rows_out, a.entries_out, a.values_out
#define CONST_OUT a.const_rows_out, a.entries_out, a.values_out

TEST_F(Overloads, SortAndMergeMatrix) {
  expect_merges(
      true, {MERGE((OUT), sort_and_merge_matrix(a.exec, IN, OUT)),
             MERGE((CONST_OUT), sort_and_merge_matrix(a.exec, IN, CONST_OUT, a.columns, bulk)),
             MERGE((OUT), sort_and_merge_matrix<Space, RowMap, Entries, Values>(a.exec, IN, OUT)),
             MERGE((OUT), sort_and_merge_matrix<Space, RowMap, Entries, Values>(IN, OUT)),
             MERGE((CONST_OUT), sort_and_merge_matrix<Space>(IN, CONST_OUT, a.columns, bulk)),
             MERGE((OUT), sort_and_merge_matrix(IN, OUT)),
             MERGE((OUT), sort_and_merge_matrix(IN, OUT, a.columns)),
             MERGE((OUT), sort_and_merge_matrix<RowMap, Entries, Values>(IN, OUT, a.columns, bulk)),
             MERGE((IN), sort_and_merge_matrix(IN, IN)),
             RETURNED(sort_and_merge_matrix(a.exec, a.matrix)),
             RETURNED(sort_and_merge_matrix(a.exec, a.matrix, bulk)),
             RETURNED(sort_and_merge_matrix(a.matrix)),
             RETURNED(sort_and_merge_matrix<Matrix>(a.matrix, bulk))});
}

#define GRAPH_IN a.rows, a.entries
#define GRAPH_OUT a.rows_out, a.entries_out
#define CONST_GRAPH_OUT a.const_rows_out, a.entries_out

TEST_F(Overloads, SortAndMergeGraph) {
  expect_merges(
      false, {MERGE((GRAPH_OUT), sort_and_merge_graph(a.exec, GRAPH_IN, GRAPH_OUT)),
              MERGE((CONST_GRAPH_OUT),
                    sort_and_merge_graph(a.exec, GRAPH_IN, CONST_GRAPH_OUT, a.columns, bulk)),
              MERGE((GRAPH_OUT), sort_and_merge_graph<Space, RowMap, Entries>(GRAPH_IN, GRAPH_OUT)),
              MERGE((GRAPH_OUT), sort_and_merge_graph<Space>(GRAPH_IN, GRAPH_OUT, a.columns, bulk)),
              MERGE((GRAPH_OUT), sort_and_merge_graph(GRAPH_IN, GRAPH_OUT)),
              MERGE((GRAPH_OUT), sort_and_merge_graph(GRAPH_IN, GRAPH_OUT, a.columns)),
              MERGE((GRAPH_OUT),
                    sort_and_merge_graph<RowMap, Entries>(GRAPH_IN, GRAPH_OUT, a.columns, bulk)),
              MERGE((GRAPH_IN), sort_and_merge_graph(GRAPH_IN, GRAPH_IN)),
              RETURNED(sort_and_merge_graph(a.exec, a.graph)),
              RETURNED(sort_and_merge_graph(a.exec, a.graph, a.columns, bulk)),
              RETURNED(sort_and_merge_graph(a.graph)),
              RETURNED(sort_and_merge_graph<Graph>(a.graph, a.columns, bulk))});
}

// What the calls use of a BsrMatrix, which older Kernels lack.
struct Blocks {
  using execution_space = Space;

  Graph graph;
  Values values;
  int side;

  int blockDim() const { return side; }
};

TEST(BlockRows, BlocksFollowTheirColumns) {
  using Call = void (*)(const Blocks&);
  const auto widened = [](const HostCrs& matrix, int side) {
    HostCrs wide{matrix.row_map, matrix.entries, {}};
    for (const double value : matrix.values) {
      for (int i = 0; i < side * side; ++i) wide.values.push_back(value + i);
    }
    return wide;
  };
  const HostCrs input = random_matrix({9, 0, 1, 700, 40000, 33}, 500);
  int side = 0;
  for (const Call call : std::initializer_list<Call>{
           [](const Blocks& m) { ordo::sort_bsr_matrix(m); },
           [](const Blocks& m) { ordo::sort_bsr_matrix(Space(), m); },
           [](const Blocks& m) {
             ordo::sort_bsr_matrix(m.side, m.graph.row_map, m.graph.entries, m.values);
           },
           [](const Blocks& m) {
             ordo::sort_bsr_matrix<Space, ConstRowMap, Entries, Values>(
                 m.side, m.graph.row_map, m.graph.entries, m.values, 500);
           }}) {
    ++side;
    const Blocks matrix{to_device(input).graph, to_view<Values>(widened(input, side).values), side};
    call(matrix);
    EXPECT_TRUE(same(to_host(matrix.graph.row_map, matrix.graph.entries, matrix.values),
                     widened(sorted(input), side)));
    EXPECT_TRUE(mentions(refusal_of([&] {
                           call({matrix.graph, matrix.values, 5});
                         }),
                         {"ordo::sort_bsr_matrix: values is", "40743 blocks of 5 x 5"}));
  }
}

TEST(Merge, AHugeRowAmongManyShortOnes) {
  std::vector<size_t> lengths(20000, 3);
  lengths[777] = 300000;
  for (const int columns : {2, 100000}) {
    const HostCrs input = random_matrix(lengths, columns);
    EXPECT_TRUE(same(to_host(ordo::sort_and_merge_matrix(to_device(input))), merged(input)));
  }
}

// Runs on both sides of the spans of the first three levels, at every kind of offset.
TEST(Merge, RunsOfUpTo1024AreSummedInOrder) {
  std::vector<std::size_t> lengths{64, 65, 1, 63, 128, 129};
  for (std::size_t i = 0; i < 40; ++i) lengths.push_back(1024 - i * i % 7 * 100);
  const HostCrs input = random_matrix(lengths, 1);
  EXPECT_TRUE(same(to_host(ordo::sort_and_merge_matrix(to_device(input))), merged(input)));
}

TEST(Merge, LongRunsAreSummedInBlocks) {
  const HostCrs input =
      random_matrix({1025, 1026, 1, 1500, 1100, 4096, 8193, 0, 1 << 18, 5, (1 << 19) + 1, 2049}, 1);
  EXPECT_TRUE(same(to_host(ordo::sort_and_merge_matrix(to_device(input))), merged(input)));
}

#if defined(_OPENMP) && !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP) && \
    !defined(KOKKOS_ENABLE_SYCL)
TEST(Merge, InsideAParallelRegion) {
  const HostCrs input = random_matrix({5, 0, 30000, 70}, 9);
  std::vector<Matrix> matrices(8);
  for (Matrix& matrix : matrices) matrix = to_device(input);
  std::vector<Matrix> results(8);
#pragma omp parallel for
  for (int i = 0; i < 8; ++i) results[i] = ordo::sort_and_merge_matrix(matrices[i]);
  for (const Matrix& result : results) EXPECT_TRUE(same(to_host(result), merged(input)));
}
#endif

TEST(Merge, KeepsTheNumberOfColumns) {
  const Matrix narrow = to_device(random_matrix({9, 9}, 3));
  const Matrix wide("wide", 50, narrow.values, narrow.graph);
  EXPECT_EQ(ordo::sort_and_merge_matrix(wide).numCols(), 50);
}

TEST(Merge, TakesAMutableRowMapOfAnotherType) {
  const HostCrs input = random_matrix({9, 0, 70}, 20);
  Arguments a(input);
  auto row_map = to_view<Kokkos::View<int*, Space>>(input.row_map);
  ordo::sort_and_merge_matrix(row_map, a.entries, a.values, row_map, a.entries, a.values);
  EXPECT_TRUE(same(to_host(row_map, a.entries, a.values), merged(input)));
}

TEST(Merge, SharesTheInputIfThereIsNothingToMerge) {
  Arguments a(shuffled(merged(random_matrix({9, 0, 70}, 50))));
  const Matrix matrix = ordo::sort_and_merge_matrix(a.matrix);
  EXPECT_EQ(matrix.graph.row_map.data(), a.rows.data());
  EXPECT_EQ(matrix.graph.entries.data(), a.entries.data());
  EXPECT_EQ(matrix.values.data(), a.values.data());

  const Graph graph = ordo::sort_and_merge_graph(a.graph);
  EXPECT_NE(graph.row_map.data(), a.rows.data());
  EXPECT_EQ(graph.entries.data(), a.entries.data());

  ordo::sort_and_merge_matrix(IN, OUT);
  EXPECT_NE(a.rows_out.data(), a.rows.data());
  EXPECT_EQ(a.entries_out.data(), a.entries.data());
  EXPECT_EQ(a.values_out.data(), a.values.data());
}

// Kernels' sorts are not stable on a GPU, so these inputs have only one right result.
class RealMatrices : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const char* const folder = std::getenv("ORDO_DATA_DIR");
    if (folder == nullptr) GTEST_SKIP() << "ORDO_DATA_DIR is not set, so there is no real data";
    matrix = shuffled(read_matrix(std::string(folder) + "/mtx/" + GetParam() + ".mtx"));
    ASSERT_FALSE(same(matrix, sorted(matrix)));
  }

  HostCrs matrix;
};

INSTANTIATE_TEST_SUITE_P(, RealMatrices, testing::Values("rajat01", "adder_dcop_05"),
                         [](const auto& file) { return file.param; });

TEST_P(RealMatrices, SortCrsMatrixAgreesWithKernels) {
  const Matrix ours = to_device(matrix);
  const Matrix theirs = to_device(matrix);
  ordo::sort_crs_matrix(ours);
  rival::sort_crs_matrix(theirs);
  EXPECT_TRUE(same(to_host(ours), to_host(theirs)));
  EXPECT_TRUE(same(to_host(ours), sorted(matrix)));
}

TEST_P(RealMatrices, SortCrsGraphAgreesWithKernels) {
  const Graph ours = to_device(matrix).graph;
  const Graph theirs = to_device(matrix).graph;
  ordo::sort_crs_graph<Space, ConstRowMap, Entries>(ours.row_map, ours.entries);
  rival::sort_crs_graph<Space, ConstRowMap, Entries>(theirs.row_map, theirs.entries);
  EXPECT_TRUE(same(to_host(ours), to_host(theirs)));
  EXPECT_TRUE(same(to_host(ours), graph_of(sorted(matrix))));
}

TEST_P(RealMatrices, SortAndMergeMatrixAgreesWithKernels) {
  for (const HostCrs& input : {matrix, shuffled(with_pairs(matrix))}) {
    const HostCrs ours = to_host(ordo::sort_and_merge_matrix(to_device(input)));
    EXPECT_TRUE(same(ours, to_host(rival::sort_and_merge_matrix(to_device(input)))));
    EXPECT_TRUE(same(ours, merged(input)));
  }
}

TEST_P(RealMatrices, SortAndMergeGraphAgreesWithKernels) {
  for (const HostCrs& input : {matrix, shuffled(with_pairs(matrix))}) {
    Arguments a(input);
    ordo::sort_and_merge_graph<Space, RowMap, Entries>(GRAPH_IN, GRAPH_OUT);
    const HostCrs ours = to_host(GRAPH_OUT);
    a = Arguments(input);
    rival::sort_and_merge_graph<Space, RowMap, Entries>(GRAPH_IN, GRAPH_OUT);
    EXPECT_TRUE(same(ours, to_host(GRAPH_OUT)));
    EXPECT_TRUE(same(ours, graph_of(merged(input))));
  }
}

TEST(Conventions, LaunchesAreLabelled) {
  const Matrix matrix = to_device(random_matrix({9, 0, 700}, 50));
  const ToolEvents events = tool_events_of([&] { ordo::sort_and_merge_matrix(matrix); });
  EXPECT_FALSE(events.launches.empty());
  for (const std::string& label : events.launches) EXPECT_EQ(label.rfind("ordo::", 0), 0U) << label;
}

std::string error_of(void (*call)(Arguments&), Arguments& arguments) {
  return refusal_of([&] { call(arguments); });
}

TEST(Errors, ARowMapThatFalls) {
  const HostCrs input{{0, 3, 2, 4}, {3, 2, 1, 0}, {1, 2, 3, 4}};
  Arguments arguments(input);
  const std::string reason = ": offsets(2) is 2, but offsets(1) is 3; offsets must not fall";
  EXPECT_EQ(error_of(CALL(sort_crs_matrix(a.matrix)), arguments), "ordo::sort_crs_matrix" + reason);
  EXPECT_EQ(error_of(CALL(sort_crs_graph(a.graph)), arguments), "ordo::sort_crs_graph" + reason);
  EXPECT_EQ(error_of(CALL(sort_and_merge_matrix(a.exec, IN, OUT)), arguments),
            "ordo::sort_and_merge_matrix" + reason);
  EXPECT_EQ(error_of(CALL(sort_and_merge_graph(a.exec, a.graph)), arguments),
            "ordo::sort_and_merge_graph" + reason);
  EXPECT_TRUE(same(to_host(arguments.matrix), input));
  EXPECT_EQ(arguments.entries_out.label(), "stale");
}

TEST(Errors, TooFewValues) {
  const HostCrs input = random_matrix({5}, 9);
  Arguments arguments(input);
  arguments.values = Values("values", 4);
  const std::string reason = ": values is 4 long, but keys is 5 long";
  EXPECT_EQ(error_of(CALL(sort_crs_matrix(a.exec, IN)), arguments),
            "ordo::sort_crs_matrix" + reason);
  EXPECT_EQ(error_of(CALL(sort_and_merge_matrix(IN, OUT)), arguments),
            "ordo::sort_and_merge_matrix" + reason);
  EXPECT_TRUE(same(to_host(arguments.matrix), input));
}

#if defined(KOKKOS_ENABLE_CUDA)
TEST(Streams, AMergeRunsOnItsInstanceAndRefusesACapture) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  {
    const HostCrs input = random_matrix({9, 100000, 70}, 5000);
    Arguments arguments(input);
    arguments.exec = Space(stream);
    Kokkos::fence();
    EXPECT_TRUE(same(to_host(ordo::sort_and_merge_matrix(arguments.exec, arguments.matrix)),
                     merged(input)));

    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_EQ(error_of(CALL(sort_and_merge_matrix(a.exec, a.matrix)), arguments),
              "ordo::sort_and_merge_matrix: a graph capture is under way, but the call must read "
              "back the size of its result");
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}
#endif

}  // namespace
}  // namespace ordo::test
