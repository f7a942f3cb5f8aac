/* The procedures of ordo.f90. They turn Fortran's array descriptors into those of ordo.h. An
 * optional argument that is absent is a null pointer. */
#include <ordo/ordo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include ORDO_BINDING /* the Fortran compiler's ISO_Fortran_binding.h */

typedef const CFI_cdesc_t* Given;
typedef ordo_context* const* Context;

static void report(int status, const char* message, int* stat, Given errmsg) {
  if (status != ORDO_SUCCESS && stat == NULL) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
  }
  if (stat != NULL) *stat = status;
  if (status != ORDO_SUCCESS && errmsg != NULL) {
    const size_t length = strlen(message);
    memset(errmsg->base_addr, ' ', errmsg->elem_len);
    memcpy(errmsg->base_addr, message, length < errmsg->elem_len ? length : errmsg->elem_len);
  }
}

static void report_last(int status, int* stat, Given errmsg) {
  report(status, ordo_last_error(), stat, errmsg);
}

/* The ordo_type of the items, or 0. Compilers differ in which of the codes are equal. */
static int number_type(Given given) {
  const CFI_type_t type = given->type;
  if (type == CFI_type_float) return ORDO_FLOAT32;
  if (type == CFI_type_double) return ORDO_FLOAT64;
  if (type == CFI_type_float_Complex) return ORDO_COMPLEX64;
  if (type == CFI_type_double_Complex) return ORDO_COMPLEX128;
  const CFI_type_t integers[] = {CFI_type_int8_t,  CFI_type_int16_t,     CFI_type_int32_t,
                                 CFI_type_int64_t, CFI_type_signed_char, CFI_type_short,
                                 CFI_type_int,     CFI_type_long,        CFI_type_long_long};
  for (size_t i = 0; i < sizeof integers / sizeof *integers; ++i) {
    if (type == integers[i])
      return given->elem_len == 8   ? ORDO_INT64
             : given->elem_len == 4 ? ORDO_INT32
             : given->elem_len == 2 ? ORDO_INT16
                                    : ORDO_INT8;
  }
  return 0;
}

/* For items that are only moved, such as logicals: a type of their size, or 0. */
static int stand_in_type(Given given) {
  const size_t bytes = given->elem_len;
  return bytes == 1    ? ORDO_UINT8
         : bytes == 2  ? ORDO_UINT16
         : bytes == 4  ? ORDO_UINT32
         : bytes == 8  ? ORDO_COMPLEX64
         : bytes == 16 ? ORDO_COMPLEX128
                       : 0;
}

typedef struct Call {
  const char* name;
  ordo_context* context;
  ordo_context* own_context; /* for a call that was given none */
  ordo_options options;
  ordo_array arrays[4];
  int count;
  char refusal[256];
} Call;

static Call start(const char* name, const int* dim, const int* direction, Context context) {
  Call call;
  memset(&call, 0, sizeof call);
  call.name = name;
  call.options.index_base = 1;
  call.options.dimension = dim != NULL ? *dim : 1;
  call.options.direction = direction != NULL ? *direction : ORDO_DEFAULT_DIRECTION;
  call.options.blocks = context == NULL;
  if (call.options.dimension < 1)
    snprintf(call.refusal, sizeof call.refusal, "ordo::%s: dim is %d, but counts from 1", name,
             call.options.dimension);
  /* If this fails, the context stays null. */
  if (context == NULL && ordo_context_create(NULL, &call.own_context) != ORDO_SUCCESS)
    snprintf(call.refusal, sizeof call.refusal, "%s", ordo_last_error());
  call.context = context != NULL ? *context : call.own_context;
  return call;
}

/* Returns NULL, which the C call then refuses, if this or an earlier argument is bad. */
static ordo_array* described(Call* call, const char* name, Given given, int type) {
  ordo_array* const array = &call->arrays[call->count++];
  const char* fault = type == 0 ? "has a type that Ordo does not take" : NULL;
  array->data = given->base_addr;
  array->type = type;
  array->rank = (unsigned char)given->rank;
  for (int d = 0; d < array->rank && d < ORDO_MAX_RANK && fault == NULL; ++d) {
    const CFI_index_t bytes = (CFI_index_t)given->elem_len;
    if (given->dim[d].extent < 0) fault = "has an assumed size; pass a section of it";
    if (given->dim[d].sm % bytes != 0) fault = "has a stride that is no whole number of its items";
    array->extents[d] = given->dim[d].extent;
    array->strides[d] = given->dim[d].sm / bytes;
  }
  if (fault != NULL && call->refusal[0] == '\0')
    snprintf(call->refusal, sizeof call->refusal, "ordo::%s: %s %s", call->name, name, fault);
  return call->refusal[0] == '\0' ? array : NULL;
}

#define NUMBERS(given) described(&call, #given, given, number_type(given))
#define MOVED(given)              \
  described(&call, #given, given, \
            number_type(given) != 0 ? number_type(given) : stand_in_type(given))

/* Fortran's column for each segment is C's row. */
static ordo_array* transposed(ordo_array* array) {
  if (array == NULL || array->rank != 2) return array;
  const ordo_array old = *array;
  for (int d = 0; d < 2; ++d) {
    array->extents[d] = old.extents[1 - d];
    array->strides[d] = old.strides[1 - d];
  }
  return array;
}

static void finish(Call* call, int status, int* stat, Given errmsg) {
  ordo_context_destroy(call->own_context);
  report(status, call->refusal[0] != '\0' ? call->refusal : ordo_last_error(), stat, errmsg);
}

void ordo_fortran_initialize(const int* device, int* stat, Given errmsg) {
  report_last(ordo_initialize(device != NULL ? *device : -1), stat, errmsg);
}

void ordo_fortran_finalize(int* stat, Given errmsg) { report_last(ordo_finalize(), stat, errmsg); }

void ordo_fortran_context_create(ordo_context** context, void* const* stream, int* stat,
                                 Given errmsg) {
  report_last(ordo_context_create(stream != NULL ? *stream : NULL, context), stat, errmsg);
}

void ordo_fortran_context_destroy(ordo_context** context, int* stat, Given errmsg) {
  const int status = ordo_context_destroy(*context);
  if (status == ORDO_SUCCESS) *context = NULL;
  report_last(status, stat, errmsg);
}

void ordo_fortran_context_wait(Context context, int* stat, Given errmsg) {
  report_last(ordo_context_wait(*context), stat, errmsg);
}

void ordo_fortran_sort(Given keys, const int* dim, const int* direction, Context context, int* stat,
                       Given errmsg) {
  Call call = start("sort", dim, direction, context);
  finish(&call, ordo_sort_rows(call.context, NUMBERS(keys), &call.options), stat, errmsg);
}

void ordo_fortran_sort_by_key(Given keys, Given values, const int* dim, const int* direction,
                              Context context, int* stat, Given errmsg) {
  Call call = start("sort_by_key", dim, direction, context);
  finish(&call, ordo_sort_rows_by_key(call.context, NUMBERS(keys), MOVED(values), &call.options),
         stat, errmsg);
}

void ordo_fortran_argsort(Given keys, Given indices, const int* dim, const int* direction,
                          Context context, int* stat, Given errmsg) {
  Call call = start("argsort", dim, direction, context);
  finish(&call, ordo_argsort_rows(call.context, NUMBERS(keys), NUMBERS(indices), &call.options),
         stat, errmsg);
}

void ordo_fortran_sort_with_indices(Given keys, Given indices, const int* dim, const int* direction,
                                    Context context, int* stat, Given errmsg) {
  Call call = start("sort_with_indices", dim, direction, context);
  finish(&call,
         ordo_sort_rows_with_indices(call.context, NUMBERS(keys), NUMBERS(indices), &call.options),
         stat, errmsg);
}

void ordo_fortran_top_k(Given keys, Given top_keys, Given top_indices, const int* dim,
                        const int* direction, Context context, int* stat, Given errmsg) {
  Call call = start("top_k", dim, direction, context);
  finish(&call,
         ordo_top_k_rows(call.context, NUMBERS(keys), NUMBERS(top_keys), NUMBERS(top_indices),
                         &call.options),
         stat, errmsg);
}

void ordo_fortran_sort_segments(Given offsets, Given keys, const int* direction, Context context,
                                int* stat, Given errmsg) {
  Call call = start("sort_segments", NULL, direction, context);
  finish(&call, ordo_sort_segments(call.context, NUMBERS(offsets), NUMBERS(keys), &call.options),
         stat, errmsg);
}

void ordo_fortran_sort_segments_by_key(Given offsets, Given keys, Given values,
                                       const int* direction, Context context, int* stat,
                                       Given errmsg) {
  Call call = start("sort_segments_by_key", NULL, direction, context);
  finish(&call,
         ordo_sort_segments_by_key(call.context, NUMBERS(offsets), NUMBERS(keys), MOVED(values),
                                   &call.options),
         stat, errmsg);
}

void ordo_fortran_argsort_segments(Given offsets, Given keys, Given indices, const int* direction,
                                   Context context, int* stat, Given errmsg) {
  Call call = start("argsort_segments", NULL, direction, context);
  finish(&call,
         ordo_argsort_segments(call.context, NUMBERS(offsets), NUMBERS(keys), NUMBERS(indices),
                               &call.options),
         stat, errmsg);
}

void ordo_fortran_sort_segments_with_indices(Given offsets, Given keys, Given indices,
                                             const int* direction, Context context, int* stat,
                                             Given errmsg) {
  Call call = start("sort_segments_with_indices", NULL, direction, context);
  finish(&call,
         ordo_sort_segments_with_indices(call.context, NUMBERS(offsets), NUMBERS(keys),
                                         NUMBERS(indices), &call.options),
         stat, errmsg);
}

void ordo_fortran_top_k_segments(Given offsets, Given keys, Given top_keys, Given top_indices,
                                 const int* direction, Context context, int* stat, Given errmsg) {
  Call call = start("top_k_segments", NULL, direction, context);
  finish(&call,
         ordo_top_k_segments(call.context, NUMBERS(offsets), NUMBERS(keys),
                             transposed(NUMBERS(top_keys)), transposed(NUMBERS(top_indices)),
                             &call.options),
         stat, errmsg);
}

void ordo_fortran_bin_by_key(Given keys, Given indices, Given bin_offsets, Context context,
                             int* stat, Given errmsg) {
  Call call = start("bin_by_key", NULL, NULL, context);
  finish(&call,
         ordo_bin_by_key(call.context, NUMBERS(keys), NUMBERS(indices), NUMBERS(bin_offsets),
                         &call.options),
         stat, errmsg);
}

void ordo_fortran_permute(Given indices, Given array, const int* dim, Context context, int* stat,
                          Given errmsg) {
  Call call = start("permute", dim, NULL, context);
  finish(&call, ordo_permute(call.context, NUMBERS(indices), MOVED(array), 1, &call.options), stat,
         errmsg);
}

void ordo_fortran_gather(Given indices, Given from, Given to, const int* dim, Context context,
                         int* stat, Given errmsg) {
  Call call = start("gather", dim, NULL, context);
  finish(&call,
         ordo_gather(call.context, NUMBERS(indices), MOVED(from), MOVED(to), 1, &call.options),
         stat, errmsg);
}
