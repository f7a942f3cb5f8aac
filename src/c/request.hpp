// One C call, from its arguments to the kernels.
#pragma once

#include "arguments.hpp"
#include "kernels.hpp"

namespace ordo::c {

class Request {
 public:
  Request(const char* name, Operation operation, const ordo_context* context,
          const ordo_options* options);

  // The keys come first, or the indices of a permute or a gather.
  void add(const Argument& argument);

  // Adds arrays whose slices a permute or a gather moves.
  void add_moved(const ordo_array* arrays, int count, const char* name, Role role, Access access,
                 const ordo_array* models = nullptr);

  void run() const;

 private:
  // The dimension of an array that the options name, or else `usual`; both counted from 0.
  int dimension_of(const Array& array, int usual) const;
  // Whether the arrays are in memory that only the host beside a GPU can reach.
  bool is_for_host() const;

  const char* name_;
  Operation operation_;
  const Kokkos::DefaultExecutionSpace& space_;
  ordo_options options_;
  detail::ArrayList arrays_;
};

}  // namespace ordo::c
