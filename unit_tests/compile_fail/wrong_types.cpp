// Must not compile. expect_sentences.cmake looks for each sentence among the compiler's errors.
#include <ordo/ordo.hpp>
#include <string>

using Kokkos::View;

struct Point {
  float x, y;
};

void wrong_types(const View<float**>& keys) {
  // expect: the first argument must be an execution space instance or a Kokkos::View of keys
  ordo::plan(ordo::sort_rows, 3);
  // expect: the calls on rows take Views of rank 2
  ordo::plan(ordo::sort_rows, View<float*>());
  // expect: a View that the call writes must not be const
  ordo::plan(ordo::sort_rows, View<const float**>());
  // expect: without a comparator, what is compared must be a number or an enum
  ordo::plan(ordo::sort_rows, View<Point**>());
  // expect: keys, values and indices must be Kokkos::Views
  ordo::plan(ordo::argsort_rows, keys, ordo::descending);
  // expect: indices must be integers of up to 64 bits
  ordo::plan(ordo::argsort_rows, keys, View<double**>());
  // expect: values must be trivially copyable
  ordo::plan(ordo::sort_rows_by_key, keys, View<std::string**>());
  // expect: unknown option
  ordo::plan(ordo::sort_rows, keys, ordo::Algorithm::radix);
  // expect: a call takes at most one direction
  ordo::plan(ordo::sort_rows, keys, ordo::ascending, ordo::descending);
  // expect: a call takes at most one Policy
  ordo::plan(ordo::sort_rows, keys, ordo::Policy{}, ordo::Policy{});
  // expect: a call takes at most one Workspace
  ordo::plan(ordo::sort_rows, keys, ordo::Workspace<>(), ordo::Workspace<>());
}

void wrong_types(const View<float*>& floats, const View<int*>& integers) {
  // expect: the calls on arrays and segments take Views of rank 1
  ordo::plan(ordo::sort, View<float**>());
  // expect: KeyBits needs integer keys
  ordo::plan(ordo::sort, floats, ordo::KeyBits{8});
  // expect: a call takes at most one KeyBits
  ordo::plan(ordo::sort, integers, ordo::KeyBits{8}, ordo::KeyBits{8});
  // expect: offsets must be integers of up to 64 bits
  ordo::plan(ordo::sort_segments, floats, integers);
  // expect: updates and out must have the same value type
  ordo::plan(ordo::scatter, integers, floats, View<double*>());
  // expect: scatter takes no direction
  ordo::plan(ordo::scatter, integers, floats, floats, ordo::descending);
  // expect: keys and top_keys must have the same value type
  ordo::plan(ordo::top_k, floats, View<double*>(), integers);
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
  // expect: unknown option, or a comparator that is not a function object for two const keys
  ordo::plan(ordo::sort, points, Less{});
  // expect: a call takes at most one comparator
  ordo::plan(ordo::sort, floats, Less{}, Less{});
  // expect: a projection must be a function object that takes a const key
  ordo::plan(ordo::sort, points, ordo::by(Negated{}));
  // expect: a call takes at most one projection
  ordo::plan(ordo::sort, floats, ordo::by(Negated{}), ordo::by(Negated{}));
  // expect: keys, and what a projection gives, must be trivially copyable
  ordo::plan(ordo::sort, floats, ordo::by(Name{}));
  // expect: zip takes Kokkos::Views
  ordo::zip(floats, 3);
  // expect: a call takes at most one Axis
  ordo::plan(ordo::sort, floats, ordo::Axis{0}, ordo::Axis{0});
  // expect: the Views of a call must have one rank
  ordo::plan(ordo::argsort_rows, View<float***>(), View<int**>());
}
