// Must not compile. expect_sentences.cmake looks for each sentence among the compiler's errors,
// and for no error besides.
#include <ordo/ordo.hpp>
#include <string>

using Kokkos::View;

struct Point {
  float x, y;
};

void wrong_types(const View<float**>& keys) {
  // expect: the first argument must be an execution space instance or a Kokkos::View of keys
  ordo::sort_rows(3);
  // expect: the call has too few Views
  ordo::top_k_rows(keys, 3);
  // expect: the call has too few Views
  ordo::argsort_rows(Kokkos::DefaultExecutionSpace(), keys);
  // expect: the call has too few Views
  ordo::plan(ordo::argsort_rows, keys);
  // expect: the calls on rows take Views of rank 2
  ordo::sort_rows(View<float*>());
  // expect: a View that the call writes must not be const
  ordo::sort_rows(View<const float**>());
  // expect: without a comparator, what is compared must be a number, an enum
  ordo::sort_rows(View<Point**>());
  // expect: keys, values and indices must be Kokkos::Views
  ordo::argsort_rows(keys, ordo::descending);
  // expect: indices, offsets and the keys of bins must be integers of up to 64 bits
  ordo::argsort_rows(keys, View<double**>());
  // expect: keys and values must be trivially copyable
  ordo::sort_rows_by_key(keys, View<std::string**>());
  // expect: unknown option
  ordo::sort_rows(keys, ordo::Algorithm::radix);
  // expect: a call takes at most one option of each kind
  ordo::sort_rows(keys, ordo::ascending, ordo::descending);
  // expect: a call takes at most one option of each kind
  ordo::sort_rows(keys, ordo::Policy{}, ordo::Policy{});
  // expect: a call takes at most one option of each kind
  ordo::sort_rows(keys, ordo::Workspace<>(), ordo::Workspace<>());
}

void wrong_types(const View<float*>& floats, const View<int*>& integers) {
  // expect: the calls on arrays and segments take Views of rank 1
  ordo::sort(View<float**>());
  // expect: KeyBits needs integer keys
  ordo::sort(floats, ordo::KeyBits{8});
  // expect: a call takes at most one option of each kind
  ordo::sort(integers, ordo::KeyBits{8}, ordo::KeyBits{8});
  // expect: indices, offsets and the keys of bins must be integers of up to 64 bits
  ordo::sort_segments(floats, integers);
  // expect: an output must have the same value type as the input that it copies
  ordo::scatter(integers, floats, View<double*>());
  // expect: unknown option for this call
  ordo::scatter(integers, floats, floats, ordo::descending);
  // expect: an output must have the same value type as the input that it copies
  ordo::top_k(floats, View<double*>(), integers);
}

void wrong_moves(const View<float*>& floats, const View<int*>& integers) {
  // expect: into is for a call that sorts Views in place
  ordo::argsort(floats, integers, ordo::into(floats));
  // expect: into is for a call that sorts Views in place
  ordo::sort_by_key(floats, integers, ordo::into(floats));
  // expect: an output must have the same value type as the input that it copies
  ordo::sort(floats, ordo::into(integers));
  // expect: the projection of bin_by_key must take an item
  ordo::bin_by_key(floats, integers, integers, ordo::by([](float x) { return x; }));
  // expect: the call has too few Views
  ordo::permute(integers);
  // expect: unknown option for this call
  ordo::permute(integers, floats, ordo::descending);
  // expect: the call takes Views of rank 1 or more
  ordo::permute(integers, View<float>());
  // expect: a View that the call writes must not be const
  ordo::permute(integers, View<const float***>());
  // expect: keys and values must be trivially copyable
  ordo::permute(integers, View<std::string*>());
  // expect: an output must have the same value type as the input that it copies
  ordo::gather(integers, ordo::zip(floats, integers), ordo::zip(floats, floats));
  // expect: indices, offsets and the keys of bins must be integers
  ordo::invert_permutation(integers, floats);
  // expect: indices, offsets and the keys of bins must be integers
  ordo::bin_by_key(floats, integers, integers);
  // expect: indices, offsets and the keys of bins must be integers
  ordo::bin_by_key(integers, integers, floats);
  // expect: unknown option for this call
  ordo::bin_by_key(integers, integers, integers, ordo::descending);
}

struct Less {
  KOKKOS_FUNCTION bool operator()(float a, float b) const { return a < b; }
};

struct Negated {
  KOKKOS_FUNCTION float operator()(float key) const { return -key; }
};

struct Name {
  std::string operator()(float /*key*/) const { return ""; }
};

void wrong_orders(const View<float*>& floats, const View<Point*>& points) {
  // expect: unknown option, or a comparator that is not a function of two keys
  ordo::sort(points, Less{});
  // expect: a call takes at most one option of each kind
  ordo::sort(floats, Less{}, Less{});
  // expect: a projection must be a function that takes a key
  ordo::sort(points, ordo::by(Negated{}));
  // expect: a call takes at most one option of each kind
  ordo::sort(floats, ordo::by(Negated{}), ordo::by(Negated{}));
  // expect: keys, and what a projection gives, must be trivially copyable
  ordo::sort(floats, ordo::by(Name{}));
  // expect: zip takes Kokkos::Views
  ordo::zip(floats, 3);
  // expect: a call takes at most one option of each kind
  ordo::sort(floats, ordo::Axis{0}, ordo::Axis{0});
  // expect: the Views of a call must have one rank
  ordo::argsort_rows(View<float***>(), View<int**>());
}

void wrong_calls_after_a_sort(const View<float*>& floats, const View<int*>& integers,
                              const View<Point*>& points) {
  const int constant = 0;
  int count = 0;
  // expect: a range is two integers, begin and end
  ordo::sort(floats, 3);
  // expect: count must be a View of one integer with rank 0, or an integer variable
  ordo::unique(floats, constant);
  // expect: count must be a View of one integer with rank 0, or an integer variable
  ordo::find_runs(floats, integers, integers);
  // expect: the call has too few Views
  ordo::unique(floats, floats);
  // expect: unknown option for this call
  ordo::unique(floats, count, 3);
  // expect: an output must have the same value type as the input that it copies
  ordo::unique(floats, integers, count);
  // expect: values must convert to the type of the sums, and two sums must add up
  ordo::reduce_by_key(floats, points, floats, points, count);
  // expect: an output must have the same value type as the input that it copies
  ordo::merge(floats, integers, floats);
  // expect: a query must have the type that is compared
  ordo::lower_bound(floats, integers, integers);
  // expect: the outputs of top_k_segments have rank 2
  ordo::top_k_segments(integers, floats, floats, integers);
}
