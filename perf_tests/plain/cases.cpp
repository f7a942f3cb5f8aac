#include "plain/cases.hpp"

#include "cases/names.hpp"

namespace ordo_bench::plain {
namespace {

constexpr int top_k_row_length = 1000;

constexpr Names<Order, 4> order_names{{{"random", Order::random},
                                       {"nearly_sorted", Order::nearly_sorted},
                                       {"nearly_reversed", Order::nearly_reversed},
                                       {"sorted", Order::sorted}}};

std::vector<RaceCase> calls() {
  std::vector<RaceCase> all{{prepare_bin_by_key, "bin_by_key", "i32"},
                            {prepare_permute, "permute", "3xf64"},
                            {prepare_gather, "gather", "3xf64"},
                            {prepare_invert_permutation, "invert_permutation", "i32"},
                            {prepare_scatter, "scatter", "i32"},
                            {prepare_sort_ints, "sort_comparator", "i32", true},
                            {prepare_sort_records, "sort_comparator", "struct16", true},
                            {prepare_argsort_ints, "argsort_comparator", "i32", true},
                            {prepare_argsort_zip, "argsort_zip", "3xi32"},
                            {prepare_sort_segments, "sort_segments", "i32"}};
  for (const int k : {3, 50, 1000, 15000}) {
    all.push_back({prepare_top_k, "top_k", "f32", false, k});
  }
  for (const int k : {3, 50}) {
    all.push_back({prepare_top_k_rows, "top_k_rows", "f32", false, k, top_k_row_length});
    all.push_back({prepare_top_k_segments, "top_k_segments", "f32", false, k, top_k_row_length});
  }
  for (const int mean : {1, 4, 200}) {
    all.push_back({prepare_find_runs, "find_runs", "i32", false, mean});
    all.push_back({prepare_unique<int>, "unique", "i32", false, mean});
    all.push_back({prepare_unique<double>, "unique", "f64", false, mean});
    all.push_back({prepare_reduce_by_key, "reduce_by_key", "i32", false, mean});
    all.push_back({prepare_merge<int>, "merge", "i32", false, mean});
    all.push_back({prepare_merge<float>, "merge", "f32", false, mean});
  }
  all.push_back({prepare_lower_bound, "lower_bound", "i32"});
  for (const int length : {4, 16, 1000}) {
    all.push_back({prepare_serial_sort, "serial_sort", "f32", false, 0, length});
  }
  return all;
}

bool takes_order(const RaceCase& each) {
  // A heap's work depends on which end of a row has the greatest keys.
  if (name_of(each).is_top_k()) {
    return each.order != Order::sorted;
  }
  return each.k > 0 ? each.order == Order::sorted
                    : each.order == Order::random || each.order == Order::nearly_sorted;
}

}  // namespace

std::vector<RaceCase> make_cases(const std::vector<int>& sizes) {
  std::vector<RaceCase> cases;
  for (const RaceCase& call : calls()) {
    RaceCase each = call;
    for (const auto& order : order_names) {
      each.order = order.value;
      for (const int size : sizes) {
        each.length = call.length > 0 ? call.length : size;
        each.rows = size / each.length;
        if (takes_order(each) && each.rows > 0 && each.k <= each.length / 4) {
          cases.push_back(each);
        }
      }
    }
  }
  return cases;
}

RaceName name_of(const RaceCase& each) {
  return {each.call, each.k, each.key,
          std::to_string(each.rows) + "x" + std::to_string(each.length),
          name_in(order_names, each.order)};
}

}  // namespace ordo_bench::plain
