/* The C library, in a program without Kokkos. Whole buffers, the gaps of strided arrays included,
 * are compared with what a plain insertion sort gives. */
#include <math.h>
#include <ordo/ordo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures = 0;
static ordo_context* context = NULL;

static void expect(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n  last error: %s\n", line, what, ordo_last_error());
  ++failures;
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define SUCCEEDS(call) EXPECT((call) == ORDO_SUCCESS)
#define REFUSES(call, text) \
  EXPECT((call) == ORDO_REFUSED && strstr(ordo_last_error(), text) != NULL)

enum { rows = 5, length = 300, items = rows * length, room = 2 * items };

typedef struct Buffer {
  double aligned[2 * room];
} Buffer;

static Buffer keys, carried, top, expected_keys, expected_carried, expected_top;

static size_t width_of(int type) {
  return type == ORDO_INT16        ? 2
         : type == ORDO_COMPLEX128 ? 16
         : type == ORDO_INT64 || type == ORDO_UINT64 || type == ORDO_FLOAT64 ||
                 type == ORDO_COMPLEX64
             ? 8
             : 4;
}

static char* item(Buffer* buffer, int type, int64_t at) {
  return (char*)buffer + at * (int64_t)width_of(type);
}

/* Small whole numbers and NaN keep their order in every type that can hold them. */
static void put(Buffer* buffer, int type, int64_t at, double value) {
  const int64_t whole = isnan(value) ? 0 : (int64_t)value;
  const int32_t whole32 = (int32_t)whole;
  const int16_t whole16 = (int16_t)whole;
  const float real32 = (float)value;
  const double pair[2] = {value, -value};
  const void* from = type == ORDO_FLOAT32   ? (const void*)&real32
                     : type >= ORDO_FLOAT64 ? (const void*)pair
                     : width_of(type) == 8  ? (const void*)&whole
                     : width_of(type) == 4  ? (const void*)&whole32
                                            : (const void*)&whole16;
  memcpy(item(buffer, type, at), from, width_of(type));
}

static double numbers[items];

static void draw(int type) {
  static unsigned state = 1;
  for (int i = 0; i < items; ++i) {
    state = state * 1664525U + 1013904223U;
    numbers[i] = (double)(state >> 25) - (type == ORDO_UINT32 || type == ORDO_UINT64 ? 0 : 64);
    if (type >= ORDO_FLOAT32 && state >> 28 == 3) numbers[i] = NAN;
  }
  Buffer* const all[] = {&keys, &carried, &top, &expected_keys, &expected_carried, &expected_top};
  for (int i = 0; i < 6; ++i) memset(all[i], 0x5a, sizeof(Buffer));
}

static void stable_order(const double* row, int count, int descends, int* order) {
  for (int i = 0; i < count; ++i) {
    int j = i;
    for (; j > 0 && !isnan(row[i]); --j) {
      const double other = row[order[j - 1]];
      if (!(isnan(other) || (descends ? row[i] > other : row[i] < other))) break;
      order[j] = order[j - 1];
    }
    order[j] = i;
  }
}

static int is_as_expected(void) {
  SUCCEEDS(ordo_context_wait(context));
  return memcmp((char*)&keys, (char*)&expected_keys, sizeof keys) == 0 &&
         memcmp((char*)&carried, (char*)&expected_carried, sizeof keys) == 0 &&
         memcmp((char*)&top, (char*)&expected_top, sizeof keys) == 0;
}

static ordo_array vector(void* data, int type, int64_t count, int64_t stride) {
  const ordo_array array = {data, type, 1, {count}, {stride}};
  return array;
}

enum Form { sort, by_key, argsort, with_indices, top_k, forms };
enum Shape { array, dense_rows, columns, segments, shapes };
enum { k = 7 };

static void check_sort(enum Form form, enum Shape shape, int key_type, int value_type, int descends,
                       int base) {
  const int type = form == by_key ? value_type : base == 0 ? ORDO_INT64 : ORDO_INT16;
  const int count = shape == array ? 1 : rows;
  const int cuts[rows + 1] = {2, 2, 5, 305, 500, 790};
  int32_t offsets[rows + 1];
  for (int s = 0; s <= rows; ++s) offsets[s] = cuts[s] + base;
  /* Keys lie in every other place, or in columns. */
  const int64_t row_stride = shape == columns ? 1 : shape == dense_rows ? length : 0;
  const int64_t stride = shape == columns ? rows + 1 : shape == dense_rows ? 1 : 2;

  draw(key_type);
  for (int i = 0; i < (shape == array ? length : items); ++i) {
    const int64_t at = row_stride == 0 ? i * stride : i / length * row_stride + i % length * stride;
    put(&keys, key_type, at, numbers[i]);
    if (form == by_key) put(&carried, type, at, i);
  }
  expected_keys = keys;
  expected_carried = carried;
  for (int r = 0; r < count; ++r) {
    const int first = shape == segments ? cuts[r] : r * length;
    const int size = shape == segments ? cuts[r + 1] - first : length;
    int order[length];
    stable_order(numbers + first, size, descends, order);
    for (int j = 0; j < (form == top_k ? k : size); ++j) {
      const int64_t at = form == top_k     ? r * k + j
                         : row_stride == 0 ? (first + j) * stride
                                           : r * row_stride + j * stride;
      if (j < size && form != argsort)
        put(form == top_k ? &expected_top : &expected_keys, key_type, at,
            numbers[first + order[j]]);
      if (form != sort)
        put(&expected_carried, type, at,
            j >= size ? -1 : order[j] + (form == by_key ? first : base));
    }
  }

  ordo_array a = vector(&keys, key_type, shape == array ? length : items, stride);
  ordo_array t = vector(&top, key_type, k, 1);
  const ordo_array by_rows = {&keys, key_type, 2, {rows, length}, {row_stride, stride}};
  const ordo_array by_columns = {&keys, key_type, 2, {length, rows}, {stride, row_stride}};
  const ordo_array top_rows = {&top, key_type, 2, {rows, k}, {k, 1}};
  const ordo_array top_columns = {&top, key_type, 2, {k, rows}, {1, k}};
  if (row_stride != 0) a = shape == columns ? by_columns : by_rows;
  if (shape != array) t = shape == columns ? top_columns : top_rows;
  ordo_array b = form == top_k ? t : a;
  b.data = &carried;
  b.type = type;
  const ordo_array o = vector(offsets, ORDO_INT32, rows + 1, 1);
  ordo_options options = {0};
  if (descends != (form == top_k)) options.direction = descends ? ORDO_DESCENDING : ORDO_ASCENDING;
  options.index_base = base;
  options.dimension = shape == columns ? 1 : 0;

  const ordo_options* const with = &options;
  if (shape == array) {
    SUCCEEDS(form == sort      ? ordo_sort(context, &a, with)
             : form == by_key  ? ordo_sort_by_key(context, &a, &b, with)
             : form == argsort ? ordo_argsort(context, &a, &b, with)
             : form == top_k   ? ordo_top_k(context, &a, &t, &b, with)
                               : ordo_sort_with_indices(context, &a, &b, with));
  } else if (shape == segments) {
    SUCCEEDS(form == sort      ? ordo_sort_segments(context, &o, &a, with)
             : form == by_key  ? ordo_sort_segments_by_key(context, &o, &a, &b, with)
             : form == argsort ? ordo_argsort_segments(context, &o, &a, &b, with)
             : form == top_k   ? ordo_top_k_segments(context, &o, &a, &t, &b, with)
                               : ordo_sort_segments_with_indices(context, &o, &a, &b, with));
  } else {
    SUCCEEDS(form == sort      ? ordo_sort_rows(context, &a, with)
             : form == by_key  ? ordo_sort_rows_by_key(context, &a, &b, with)
             : form == argsort ? ordo_argsort_rows(context, &a, &b, with)
             : form == top_k   ? ordo_top_k_rows(context, &a, &t, &b, with)
                               : ordo_sort_rows_with_indices(context, &a, &b, with));
  }
  if (!is_as_expected()) {
    fprintf(stderr, "form %d, shape %d, types %d and %d, descends %d, base %d\n", form, shape,
            key_type, type, descends, base);
    ++failures;
  }
}

static void check_sorts(void) {
  const int key_types[] = {ORDO_INT32,  ORDO_UINT32,  ORDO_INT64,
                           ORDO_UINT64, ORDO_FLOAT32, ORDO_FLOAT64};
  const int value_types[] = {ORDO_INT32, ORDO_FLOAT64, ORDO_COMPLEX64, ORDO_COMPLEX128};
  for (int form = 0; form < forms; ++form) {
    for (int shape = 0; shape < shapes; ++shape) {
      for (int i = 0; i < 24; ++i)
        check_sort((enum Form)form, (enum Shape)shape, key_types[i / 4],
                   value_types[(i + shape) % 4], i % 2, i / 2 % 2);
    }
  }
}

static void check_moves(void) {
  int32_t cells[] = {3, 1, 3, 4, 1};
  int64_t order[5];
  int32_t starts[5];
  const ordo_array all_cells = vector(cells, ORDO_INT32, 5, 1);
  const ordo_array all_order = vector(order, ORDO_INT64, 5, 1);
  const ordo_array all_starts = vector(starts, ORDO_INT32, 5, 1);
  ordo_options options = {0};
  options.index_base = 1;
  SUCCEEDS(ordo_bin_by_key(context, &all_cells, &all_order, &all_starts, &options));
  EXPECT(memcmp(order, (int64_t[]){2, 5, 1, 3, 4}, sizeof order) == 0);
  EXPECT(memcmp(starts, (int32_t[]){1, 3, 3, 5, 6}, sizeof starts) == 0);

  char names[] = "abcde";
  int16_t pairs[5][2] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}};
  const ordo_array both[] = {{names, ORDO_INT8, 1, {5}, {1}},
                             {pairs, ORDO_INT16, 2, {5, 2}, {2, 1}}};
  SUCCEEDS(ordo_permute(context, &all_order, both, 2, &options));
  EXPECT(strcmp(names, "beacd") == 0);
  EXPECT(memcmp(pairs, (int16_t[]){3, 4, 9, 10, 1, 2, 5, 6, 7, 8}, sizeof pairs) == 0);

  int16_t out[2][5];
  const ordo_array from = {pairs, ORDO_INT16, 2, {2, 5}, {1, 2}};
  const ordo_array to = {out, ORDO_INT16, 2, {2, 5}, {5, 1}};
  options.dimension = 2;
  SUCCEEDS(ordo_gather(context, &all_cells, &from, &to, 1, &options));
  EXPECT(memcmp(out, (int16_t[]){1, 3, 1, 5, 3, 2, 4, 2, 6, 4}, sizeof out) == 0);
  REFUSES(ordo_gather(context, &all_cells, &from, &to, 0, &options), "count is 0");
  REFUSES(ordo_gather(context, &all_cells, both, &all_starts, 1, NULL),
          "out has the type int32, but needs int8");
  REFUSES(ordo_permute(context, &all_order, both, 2, NULL), "is 5");
  REFUSES(ordo_permute(context, &all_order, NULL, 1, NULL), "arrays is NULL");
  EXPECT(strcmp(names, "beacd") == 0);
}

static void check_empty_arrays(void) {
  const ordo_array none = vector(NULL, ORDO_FLOAT32, 0, -3);
  const ordo_array no_indices = vector(NULL, ORDO_INT32, 0, 0);
  const ordo_array empty_rows = {NULL, ORDO_INT64, 2, {4, 0}, {0, 0}};
  SUCCEEDS(ordo_sort(context, &none, NULL));
  SUCCEEDS(ordo_argsort(context, &none, &no_indices, NULL));
  SUCCEEDS(ordo_sort_rows(context, &empty_rows, NULL));
  SUCCEEDS(ordo_sort_segments(context, &no_indices, &none, NULL));
  SUCCEEDS(ordo_top_k(context, &none, &none, &no_indices, NULL));
  SUCCEEDS(ordo_permute(context, &no_indices, &none, 1, NULL));
}

static void check_refusals(void) {
  draw(ORDO_INT32);
  for (int i = 0; i < items; ++i) put(&keys, ORDO_FLOAT32, i, numbers[i]);
  expected_keys = keys;
  const ordo_array good = vector(&keys, ORDO_FLOAT32, items, 1);
  const ordo_array indices = vector(&carried, ORDO_INT32, items, 1);
  ordo_array bad;
  ordo_options options;
#define BAD_KEYS(change, text) \
  bad = good, bad.change, REFUSES(ordo_argsort(context, &bad, &indices, NULL), text)
#define BAD_INDICES(change, text) \
  bad = indices, bad.change, REFUSES(ordo_sort_with_indices(context, &good, &bad, NULL), text)
#define BAD_OPTION(change, text)                       \
  memset(&options, 0, sizeof options), options.change, \
      REFUSES(ordo_sort(context, &good, &options), text)
  REFUSES(ordo_sort(NULL, &good, NULL), "context is NULL");
  REFUSES(ordo_sort_by_key(context, &good, NULL, NULL), "values is NULL");
  BAD_KEYS(data = NULL, "data pointer is null");
  BAD_KEYS(data = (char*)&keys + 2, "not aligned to 4 bytes");
  BAD_KEYS(type = 0, "keys has the type 0");
  BAD_KEYS(type = 99, "keys has the type 99");
  BAD_KEYS(type = ORDO_INT8, "has the type int8, but needs int32, uint32,");
  BAD_KEYS(type = ORDO_BFLOAT16, "only on a GPU");
  BAD_KEYS(rank = 2, "keys has rank 2, but needs 1");
  BAD_KEYS(extents[0] = -1, "negative extent -1");
  BAD_KEYS(extents[0] = INT64_MAX, "more items than any memory");
  BAD_KEYS(strides[0] = -1, "negative stride -1");
  BAD_KEYS(strides[0] = INT64_MAX, "beyond any memory");
  BAD_INDICES(type = ORDO_FLOAT32, "indices has the type float32");
  BAD_INDICES(type = ORDO_UINT8, "holds up to 255");
  BAD_INDICES(rank = 9, "needs 1 to 8");
  BAD_INDICES(rank = 2, "indices is 1500 x 0, but keys is 1500 long");
  BAD_INDICES(extents[0] = 3, "indices is 3 long, but keys is 1500 long");
  BAD_INDICES(strides[0] = 0, "its elements overlap");
  BAD_INDICES(data = &keys, "shares memory");
  BAD_OPTION(direction = 3, "direction is 3");
  BAD_OPTION(index_base = 2, "index_base is 2");
  BAD_OPTION(dimension = 2, "the dimension is 2, but keys has rank 1");
  BAD_OPTION(key_bits = 8, "keys are floats");
  BAD_OPTION(workspace_bytes = 8, "workspace is NULL");
  int32_t falling[] = {0, 9, 4};
  const ordo_array offsets = vector(falling, ORDO_INT32, 3, 1);
  REFUSES(ordo_sort_segments(context, &offsets, &good, NULL), "offsets");
  EXPECT(is_as_expected());
}

static void check_workspace(void) {
  enum { count = 3000000 };
  uint64_t* const many = malloc(count * sizeof *many);
  int32_t* const order = malloc(count * sizeof *order);
  for (int i = 0; i < count; ++i) {
    many[i] = (uint64_t)i * 7 % count;
    order[i] = -1;
  }
  const ordo_array all = vector(many, ORDO_UINT64, count, 1);
  const ordo_array indices = vector(order, ORDO_INT32, count, 1);
  ordo_workspace_size size = {0, 0};
  ordo_options options = {0};
  options.query = &size;
  SUCCEEDS(ordo_argsort(context, &all, &indices, &options));
  EXPECT(size.least > 0 && size.least <= size.fastest);
  options.query = NULL;
  options.workspace = malloc(size.least + 1);
  options.workspace_bytes = size.least - 1;
  REFUSES(ordo_argsort(context, &all, &indices, &options), "needs at least");
  int touched = 0;
  for (int i = 0; i < count; ++i) touched += order[i] != -1;
  EXPECT(touched == 0);
  options.workspace_bytes = size.least;
  SUCCEEDS(ordo_argsort(context, &all, &indices, &options));
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += order[many[i]] != i;
  EXPECT(wrong == 0);
  free(options.workspace);
  free(order);
  free(many);
}

int main(void) {
  REFUSES(ordo_context_create(NULL, &context), "Kokkos is not running");
  REFUSES(ordo_finalize(), "no call of ordo_initialize");
  REFUSES(ordo_initialize(1000), "device is 1000");
  SUCCEEDS(ordo_initialize(-1));
  SUCCEEDS(ordo_initialize(-1));
  SUCCEEDS(ordo_finalize());
  REFUSES(ordo_context_create(NULL, NULL), "is NULL");
  SUCCEEDS(ordo_context_create(NULL, &context));

  check_sorts();
  check_moves();
  check_empty_arrays();
  check_refusals();
  check_workspace();

  REFUSES(ordo_finalize(), "destroy all contexts first");
  SUCCEEDS(ordo_context_destroy(context));
  SUCCEEDS(ordo_context_destroy(NULL));
  SUCCEEDS(ordo_finalize());
  REFUSES(ordo_initialize(-1), "cannot start again");
  printf("%d failures\n", failures);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
