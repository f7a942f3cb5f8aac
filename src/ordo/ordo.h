/* Ordo for C99, and for any language that can call it. Link Ordo::c; docs/c.md is the manual.
 *
 * Each call does what the C++ call of the same name does, with the same results. It returns a
 * status, and no exception escapes. `options` may be NULL; no other pointer may.
 *
 * In a build for a GPU, a call on memory that the GPU can reach is queued on its context's stream.
 * A call on ordinary host memory waits for that stream, and runs on the CPU before it returns. */
#ifndef ORDO_ORDO_H
#define ORDO_ORDO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values of the three enums are passed as int, so that a wrong one can be refused. */

enum ordo_status {
  ORDO_SUCCESS = 0,
  ORDO_REFUSED = 1, /* a bad argument; no data was touched */
  ORDO_FAILED = 2   /* no memory was to be had, or the device reported an error */
};

enum ordo_type {
  ORDO_INT8 = 1,
  ORDO_UINT8 = 2,
  ORDO_INT16 = 3,
  ORDO_UINT16 = 4,
  ORDO_INT32 = 5,
  ORDO_UINT32 = 6,
  ORDO_INT64 = 7,
  ORDO_UINT64 = 8,
  ORDO_FLOAT16 = 9,
  ORDO_BFLOAT16 = 10,
  ORDO_FLOAT32 = 11,
  ORDO_FLOAT64 = 12,
  ORDO_COMPLEX64 = 13, /* two floats */
  ORDO_COMPLEX128 = 14
};

/* By default a sort ascends, and a top-k takes the greatest. */
enum ordo_direction { ORDO_DEFAULT_DIRECTION = 0, ORDO_ASCENDING = 1, ORDO_DESCENDING = 2 };

#define ORDO_MAX_RANK 8

/* Item (i, j, ...) is at data + i * strides[0] + j * strides[1] + ..., counted in items. Strides
 * are not negative. `data` may be NULL if there are no items. */
typedef struct ordo_array {
  void* data;
  int type; /* an ordo_type */
  int rank;
  int64_t extents[ORDO_MAX_RANK];
  int64_t strides[ORDO_MAX_RANK];
} ordo_array;

typedef struct ordo_workspace_size {
  size_t least;   /* the bytes that a call accepts */
  size_t fastest; /* the bytes with which it is fastest */
} ordo_workspace_size;

/* Zero is the default of each member, so start from {0}. */
typedef struct ordo_options {
  int direction;  /* an ordo_direction */
  int index_base; /* 0 or 1: the number of the first item, in all indices, offsets and bins */
  /* The dimension to work along, counted from 1. By default it is the last, and for ordo_permute
   * and ordo_gather the first. */
  int dimension;
  int key_bits; /* if not 0, the keys are integers from 0 to below 2^key_bits */
  /* If not 0, the call waits for the device before it starts and before it returns. It then refuses
   * bad offsets and indices, for which a call that is only queued on a GPU aborts. */
  int blocks;
  /* Temporary memory, in the place of Ordo's pool. A graph capture needs it. */
  void* workspace;
  size_t workspace_bytes;
  /* If not NULL, the call only checks its arguments and tells the workspace that it would use. */
  ordo_workspace_size* query;
} ordo_options;

typedef struct ordo_context ordo_context;

/* Says why this thread's last call that did not succeed did not. Valid until its next such call. */
const char* ordo_last_error(void);

/* Starts Kokkos on this GPU, or on one of its choice if `device` is -1, unless it is running. Each
 * call needs an ordo_finalize, and the last of those stops Kokkos if Ordo started it. Kokkos cannot
 * start again after that. */
int ordo_initialize(int device);
int ordo_finalize(void);

/* `stream` is a cudaStream_t, a hipStream_t or a pointer to an in-order sycl::queue, and must
 * outlive the context. NULL stands for Kokkos's default instance, and is the only choice without a
 * GPU. Call both outside any graph capture. Several threads may share a context. */
int ordo_context_create(void* stream, ordo_context** context);
int ordo_context_destroy(ordo_context* context); /* waits for it; NULL is allowed */
int ordo_context_wait(ordo_context* context);

/* Arrays of rank 1. */
int ordo_sort(ordo_context* context, const ordo_array* keys, const ordo_options* options);
int ordo_sort_by_key(ordo_context* context, const ordo_array* keys, const ordo_array* values,
                     const ordo_options* options);
int ordo_argsort(ordo_context* context, const ordo_array* keys, const ordo_array* indices,
                 const ordo_options* options);
int ordo_sort_with_indices(ordo_context* context, const ordo_array* keys, const ordo_array* indices,
                           const ordo_options* options);
int ordo_top_k(ordo_context* context, const ordo_array* keys, const ordo_array* top_keys,
               const ordo_array* top_indices, const ordo_options* options);

/* Each row along options->dimension, in arrays of any one rank. */
int ordo_sort_rows(ordo_context* context, const ordo_array* keys, const ordo_options* options);
int ordo_sort_rows_by_key(ordo_context* context, const ordo_array* keys, const ordo_array* values,
                          const ordo_options* options);
int ordo_argsort_rows(ordo_context* context, const ordo_array* keys, const ordo_array* indices,
                      const ordo_options* options);
int ordo_sort_rows_with_indices(ordo_context* context, const ordo_array* keys,
                                const ordo_array* indices, const ordo_options* options);
int ordo_top_k_rows(ordo_context* context, const ordo_array* keys, const ordo_array* top_keys,
                    const ordo_array* top_indices, const ordo_options* options);

/* Segment s runs from offsets[s] to before offsets[s + 1]. All have rank 1, but the outputs of the
 * top-k, which have a row for each segment. */
int ordo_sort_segments(ordo_context* context, const ordo_array* offsets, const ordo_array* keys,
                       const ordo_options* options);
int ordo_sort_segments_by_key(ordo_context* context, const ordo_array* offsets,
                              const ordo_array* keys, const ordo_array* values,
                              const ordo_options* options);
int ordo_argsort_segments(ordo_context* context, const ordo_array* offsets, const ordo_array* keys,
                          const ordo_array* indices, const ordo_options* options);
int ordo_sort_segments_with_indices(ordo_context* context, const ordo_array* offsets,
                                    const ordo_array* keys, const ordo_array* indices,
                                    const ordo_options* options);
int ordo_top_k_segments(ordo_context* context, const ordo_array* offsets, const ordo_array* keys,
                        const ordo_array* top_keys, const ordo_array* top_indices,
                        const ordo_options* options);

/* The items whose key is b are indices[j], for j from bin_offsets[b] to before bin_offsets[b + 1].
 */
int ordo_bin_by_key(ordo_context* context, const ordo_array* keys, const ordo_array* indices,
                    const ordo_array* bin_offsets, const ordo_options* options);

/* new[i] = old[indices[i]] in each of `count` arrays, of any ranks and types. */
int ordo_permute(ordo_context* context, const ordo_array* indices, const ordo_array* arrays,
                 int count, const ordo_options* options);

/* out[a][i] = in[a][indices[i]] for each of `count` pairs of arrays. */
int ordo_gather(ordo_context* context, const ordo_array* indices, const ordo_array* in,
                const ordo_array* out, int count, const ordo_options* options);

#ifdef __cplusplus
}
#endif

#endif
