// The sorts of ordo.h. Each only says what its arrays are to the engine.
#include "context.hpp"
#include "request.hpp"

namespace ordo::c {
namespace {

using Given = const ordo_array*;

// A rank of 0 stands for any. The engine refuses arrays whose ranks differ.
Argument sorted(Given keys, int rank) {
  return {keys, "keys", Role::keys, Access::read_write, key_types, rank};
}
Argument read(Given keys, int rank) {
  return {keys, "keys", Role::keys, Access::read, key_types, rank};
}
Argument carried(Given values) {
  return {values, "values", Role::values, Access::read_write, wide_types};
}
Argument numbered(Given indices, const char* name = "indices", int rank = 0) {
  return {indices, name, Role::indices, Access::write, integers, rank};
}
Argument chosen(Given top_keys, Given keys, int rank) {
  return {top_keys, "top_keys", Role::top_keys, Access::write, key_types, rank, -1, keys};
}
Argument cuts(Given offsets) {
  return {offsets, "offsets", Role::offsets, Access::read, integers, 1};
}
Argument sources(Given indices) {
  return {indices, "indices", Role::other, Access::read, integers, 1};
}

int call(const char* name, Operation operation, const ordo_context* context,
         const ordo_options* options, std::initializer_list<Argument> arguments) {
  return status_of([&] {
    Request request(name, operation, context, options);
    for (const Argument& argument : arguments) request.add(argument);
    request.run();
  });
}

}  // namespace

extern "C" {

int ordo_sort(ordo_context* context, Given keys, const ordo_options* options) {
  return call("sort", Operation::rows, context, options, {sorted(keys, 1)});
}

int ordo_sort_by_key(ordo_context* context, Given keys, Given values, const ordo_options* options) {
  return call("sort_by_key", Operation::rows, context, options, {sorted(keys, 1), carried(values)});
}

int ordo_argsort(ordo_context* context, Given keys, Given indices, const ordo_options* options) {
  return call("argsort", Operation::rows, context, options, {read(keys, 1), numbered(indices)});
}

int ordo_sort_with_indices(ordo_context* context, Given keys, Given indices,
                           const ordo_options* options) {
  return call("sort_with_indices", Operation::rows, context, options,
              {sorted(keys, 1), numbered(indices)});
}

int ordo_top_k(ordo_context* context, Given keys, Given top_keys, Given top_indices,
               const ordo_options* options) {
  return call("top_k", Operation::top_k, context, options,
              {read(keys, 1), chosen(top_keys, keys, 1), numbered(top_indices, "top_indices")});
}

int ordo_sort_rows(ordo_context* context, Given keys, const ordo_options* options) {
  return call("sort_rows", Operation::rows, context, options, {sorted(keys, 0)});
}

int ordo_sort_rows_by_key(ordo_context* context, Given keys, Given values,
                          const ordo_options* options) {
  return call("sort_rows_by_key", Operation::rows, context, options,
              {sorted(keys, 0), carried(values)});
}

int ordo_argsort_rows(ordo_context* context, Given keys, Given indices,
                      const ordo_options* options) {
  return call("argsort_rows", Operation::rows, context, options,
              {read(keys, 0), numbered(indices)});
}

int ordo_sort_rows_with_indices(ordo_context* context, Given keys, Given indices,
                                const ordo_options* options) {
  return call("sort_rows_with_indices", Operation::rows, context, options,
              {sorted(keys, 0), numbered(indices)});
}

int ordo_top_k_rows(ordo_context* context, Given keys, Given top_keys, Given top_indices,
                    const ordo_options* options) {
  return call("top_k_rows", Operation::top_k, context, options,
              {read(keys, 0), chosen(top_keys, keys, 0), numbered(top_indices, "top_indices")});
}

int ordo_sort_segments(ordo_context* context, Given offsets, Given keys,
                       const ordo_options* options) {
  return call("sort_segments", Operation::segments, context, options,
              {sorted(keys, 1), cuts(offsets)});
}

int ordo_sort_segments_by_key(ordo_context* context, Given offsets, Given keys, Given values,
                              const ordo_options* options) {
  return call("sort_segments_by_key", Operation::segments, context, options,
              {sorted(keys, 1), carried(values), cuts(offsets)});
}

int ordo_argsort_segments(ordo_context* context, Given offsets, Given keys, Given indices,
                          const ordo_options* options) {
  return call("argsort_segments", Operation::segments, context, options,
              {read(keys, 1), numbered(indices), cuts(offsets)});
}

int ordo_sort_segments_with_indices(ordo_context* context, Given offsets, Given keys, Given indices,
                                    const ordo_options* options) {
  return call("sort_segments_with_indices", Operation::segments, context, options,
              {sorted(keys, 1), numbered(indices), cuts(offsets)});
}

int ordo_top_k_segments(ordo_context* context, Given offsets, Given keys, Given top_keys,
                        Given top_indices, const ordo_options* options) {
  return call("top_k_segments", Operation::top_k_segments, context, options,
              {read(keys, 1), chosen(top_keys, keys, 2), numbered(top_indices, "top_indices", 2),
               cuts(offsets)});
}

int ordo_bin_by_key(ordo_context* context, Given keys, Given indices, Given bin_offsets,
                    const ordo_options* options) {
  return call("bin_by_key", Operation::bins, context, options,
              {{keys, "keys", Role::keys, Access::read, wide_integers, 1},
               numbered(indices, "indices", 1),
               {bin_offsets, "bin_offsets", Role::other, Access::write, integers, 1}});
}

int ordo_permute(ordo_context* context, Given indices, Given arrays, int count,
                 const ordo_options* options) {
  return status_of([&] {
    Request request("permute", Operation::permute, context, options);
    request.add(sources(indices));
    request.add_moved(arrays, count, "arrays", Role::values, Access::read_write);
    request.run();
  });
}

int ordo_gather(ordo_context* context, Given indices, Given in, Given out, int count,
                const ordo_options* options) {
  return status_of([&] {
    Request request("gather", Operation::gather, context, options);
    request.add(sources(indices));
    request.add_moved(in, count, "in", Role::values, Access::read);
    request.add_moved(out, count, "out", Role::other, Access::write, in);
    request.run();
  });
}

}  // extern "C"

}  // namespace ordo::c
