! The Fortran module. Whole arrays, with what lies outside a section, are compared with what a plain
! insertion sort gives.
program fortran_test
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan, ieee_quiet_nan, ieee_value
  use, intrinsic :: iso_fortran_env, only: int8, int64, real32, real64
  use ordo
  implicit none

  integer :: failures = 0
  integer :: stat
  character(len=200) :: message
  real(real64) :: early(3) = [3, 2, 1]
  integer :: two(2)

  call ordo_sort(early, stat=stat, errmsg=message)
  call expect_refusal("Kokkos is not running")
  call ordo_initialize()
  if (command_argument_count() > 0) then
    call ordo_argsort(early, two)
    print *, "the program went on"
  end if

  call check_rows()
  call check_sections()
  call check_segments()
  call check_particles()
  call check_refusals()
  call ordo_finalize()
  if (failures > 0) error stop

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what
    if (holds) return
    print *, "wrong: ", what
    failures = failures + 1
  end subroutine

  subroutine expect_refusal(text)
    character(len=*), intent(in) :: text
    call expect(stat == ordo_refused .and. index(message, text) > 0, text//", not "//trim(message))
  end subroutine

  elemental logical function same(a, b)
    real(real64), intent(in) :: a, b
    same = transfer(a, 0_int64) == transfer(b, 0_int64)
  end function

  ! Whole numbers that repeat, and some NaNs.
  function drawn(count) result(keys)
    integer, intent(in) :: count
    real(real64) :: keys(count)
    integer :: i
    keys = [(modulo(i*7919, 53) - 20, i=1, count)]
    keys(5::11) = ieee_value(keys(5::11), ieee_quiet_nan)
  end function

  function order_of(keys) result(order)
    real(real64), intent(in) :: keys(:)
    integer :: order(size(keys)), i, j
    do i = 1, size(keys)
      do j = i, 2, -1
        if (ieee_is_nan(keys(i))) exit
        if (.not. ieee_is_nan(keys(order(j - 1)))) then
          if (keys(order(j - 1)) <= keys(i)) exit
        end if
        order(j) = order(j - 1)
      end do
      order(j) = i
    end do
  end function

  subroutine check_rows()
    real(real64) :: old(6, 40, 3), keys(6, 40, 3), top(6, 4, 3), none(0, 3)
    integer :: indices(6, 40, 3), top_indices(6, 4, 3), order(40), no_indices(0, 3), i, k
    integer(int8) :: narrow(6, 40, 3)

    old = reshape(drawn(size(old)), shape(old))
    keys = old
    call ordo_sort_with_indices(keys, indices, dim=2)
    call ordo_top_k(old, top, top_indices, dim=2)
    call ordo_argsort(real(old, real32), narrow, dim=2, direction=ordo_descending)
    do k = 1, 3
      do i = 1, 6
        order = order_of(old(i, :, k))
        call expect(all(indices(i, :, k) == order .and. &
                        same(keys(i, :, k), old(i, order, k))), "dim=2")
        order = order_of(-old(i, :, k))
        call expect(all(narrow(i, :, k) == order), "descending")
        call expect(all(top_indices(i, :, k) == order(:4) .and. &
                        same(top(i, :, k), old(i, order(:4), k))), "top_k")
      end do
    end do

    keys = old
    call ordo_sort(keys)
    do k = 1, 3
      do i = 1, 40
        call expect(all(same(keys(:, i, k), old(order_of(old(:, i, k)), i, k))), "dim=1 by default")
      end do
    end do
    call ordo_argsort(none, no_indices, stat=stat)
    call expect(stat == ordo_success, "an empty array")
  end subroutine

  subroutine check_sections()
    real(real64) :: keys(-3:200), expected_keys(-3:200)
    complex(real64) :: values(2, 50), expected_values(2, 50)
    integer :: order(50), i
    type(ordo_context) :: context

    keys = drawn(size(keys))
    values = reshape([(cmplx(i, -i, real64), i=1, 100)], shape(values))
    order = order_of(keys(3:150:3))
    expected_keys = keys
    expected_keys(3:150:3) = keys(3*order)
    expected_values = values
    expected_values(2, :) = values(2, order)
    call ordo_context_create(context)
    call ordo_sort_by_key(keys(3:150:3), values(2, :), context=context)
    call ordo_context_wait(context)
    call ordo_context_destroy(context)
    call expect(all(same(keys, expected_keys)), "keys in a section")
    call expect(all(same(real(values), real(expected_values)) .and. &
                    same(aimag(values), aimag(expected_values))), "values in a section")
    call ordo_sort(keys, context=context, stat=stat, errmsg=message)
    call expect_refusal("context is NULL")
  end subroutine

  subroutine check_segments()
    integer, parameter :: offsets(4) = [1, 4, 4, 6]
    integer(int64), parameter :: old(6) = [9, 2, 5, 8, 1, 0], sorted(6) = [2, 5, 9, 1, 8, 0]
    integer(int64) :: keys(6), top(2, 3)
    integer :: indices(6), top_indices(2, 3)
    logical :: flags(6)

    keys = old
    call ordo_sort_segments(offsets, keys)
    call expect(all(keys == sorted), "sort_segments")
    keys = old
    flags = old == 9
    call ordo_sort_segments_by_key(offsets, keys, flags)
    call expect(all(keys == sorted .and. (flags .eqv. sorted == 9)), "sort_segments_by_key")
    indices = 0
    call ordo_argsort_segments(offsets, old, indices, direction=ordo_descending)
    call expect(all(indices == [1, 3, 2, 1, 2, 0]), "argsort_segments")
    keys = old
    call ordo_sort_segments_with_indices(offsets, keys, indices)
    call expect(all(keys == sorted .and. indices == [2, 3, 1, 2, 1, 0]), "segments with indices")
    top = 7
    call ordo_top_k_segments(offsets, old, top, top_indices)
    call expect(all([top] == [9, 5, 7, 7, 8, 1] .and. [top_indices] == [1, 3, -1, -1, 1, 2]), &
                "top_k_segments")
  end subroutine

  subroutine check_particles()
    integer :: order(5), starts(5), old(3, 5), places(3, 5), spare(3, 5), i

    call ordo_bin_by_key([3, 1, 3, 4, 1], order, starts)
    call expect(all(order == [2, 5, 1, 3, 4] .and. starts == [1, 3, 3, 5, 6]), "bin_by_key")
    old = reshape([(i, i=1, 15)], shape(old))
    places = old
    call ordo_gather(order, old, spare, dim=2)
    call ordo_permute(order, places, dim=2)
    call expect(all(spare == old(:, order) .and. places == old(:, order)), "gather and permute")
  end subroutine

  subroutine check_refusals()
    integer :: keys(3), indices(3)
    logical :: flags(3)
    character(len=10) :: short

    keys = [3, 1, 2]
    indices = 0
    flags = .true.
    call ordo_sort_with_indices(keys, indices(:2), stat=stat, errmsg=message)
    call expect_refusal("indices is 2 long, but keys is 3 long")
    call ordo_sort_with_indices(flags, indices, stat=stat, errmsg=message)
    call expect_refusal("keys has a type that Ordo does not take")
    call ordo_sort(keys(3:1:-1), stat=stat, errmsg=message)
    call expect_refusal("negative stride")
    call ordo_sort(keys(1), stat=stat, errmsg=message)
    call expect_refusal("rank 0")
    call ordo_sort(keys, dim=0, stat=stat, errmsg=message)
    call expect_refusal("dim is 0")
    call ordo_permute([0, 1, 2], keys, stat=stat, errmsg=message)
    call expect_refusal("is 0")
    call ordo_sort(keys, dim=2, stat=stat, errmsg=short)
    call expect(short == "ordo::sort", "a short errmsg")
    call expect(all(keys == [3, 1, 2] .and. indices == 0), "nothing is touched")
  end subroutine

end program
