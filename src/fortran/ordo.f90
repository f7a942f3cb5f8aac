! Ordo for Fortran 2018. Link Ordo::fortran; docs/fortran.md is the manual.
!
! The procedures take arrays and sections of any rank and of any type that the C library has. The
! compiler passes their descriptors straight to calls.c, so nothing is copied. Indices, offsets and
! bins count from 1, and dim is 1 by default.
!
! A call with a context is queued on its stream. One without returns when its result is ready.
! A call that fails sets stat and errmsg; without stat, it prints the message and ends the program.
module ordo
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_ptr, c_ptr
  implicit none
  private :: c_char, c_int, c_null_ptr, c_ptr

  ! For stat and for direction. ordo.h has their meanings.
  integer(c_int), parameter :: ordo_success = 0, ordo_refused = 1, ordo_failed = 2
  integer(c_int), parameter :: ordo_ascending = 1, ordo_descending = 2

  type, bind(c) :: ordo_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface
    ! Starts Kokkos unless it is running. Devices count from 0, as in CUDA.
    subroutine ordo_initialize(device, stat, errmsg) &
        bind(c, name="ordo_fortran_initialize")
      import
      integer(c_int), intent(in), optional :: device
      include "status.inc"
    end subroutine

    subroutine ordo_finalize(stat, errmsg) &
        bind(c, name="ordo_fortran_finalize")
      import
      include "status.inc"
    end subroutine

    ! Without a stream, the context is on Kokkos's default one.
    subroutine ordo_context_create(context, stream, stat, errmsg) &
        bind(c, name="ordo_fortran_context_create")
      import
      type(ordo_context), intent(out) :: context
      type(c_ptr), intent(in), optional :: stream
      include "status.inc"
    end subroutine

    subroutine ordo_context_destroy(context, stat, errmsg) &
        bind(c, name="ordo_fortran_context_destroy")
      import
      type(ordo_context), intent(inout) :: context
      include "status.inc"
    end subroutine

    subroutine ordo_context_wait(context, stat, errmsg) &
        bind(c, name="ordo_fortran_context_wait")
      import
      type(ordo_context), intent(in) :: context
      include "status.inc"
    end subroutine

    ! Sorts each row along dim.
    subroutine ordo_sort(keys, dim, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_sort")
      import
      type(*), intent(inout) :: keys(..)
      integer(c_int), intent(in), optional :: dim, direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! Each value follows its key.
    subroutine ordo_sort_by_key(keys, values, dim, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_sort_by_key")
      import
      type(*), intent(inout) :: keys(..), values(..)
      integer(c_int), intent(in), optional :: dim, direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! Gives the place that each key of the sorted order has in keys.
    subroutine ordo_argsort(keys, indices, dim, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_argsort")
      import
      type(*), intent(in) :: keys(..)
      type(*), intent(inout) :: indices(..)
      integer(c_int), intent(in), optional :: dim, direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! As ordo_argsort, and sorts the keys too.
    subroutine ordo_sort_with_indices(keys, indices, dim, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_sort_with_indices")
      import
      type(*), intent(inout) :: keys(..), indices(..)
      integer(c_int), intent(in), optional :: dim, direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! The k greatest of each row, in order. k is size(top_keys, dim).
    subroutine ordo_top_k(keys, top_keys, top_indices, dim, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_top_k")
      import
      type(*), intent(in) :: keys(..)
      type(*), intent(inout) :: top_keys(..), top_indices(..)
      integer(c_int), intent(in), optional :: dim, direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! Segment s is keys(offsets(s):offsets(s + 1) - 1).
    subroutine ordo_sort_segments(offsets, keys, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_sort_segments")
      import
      type(*), intent(in) :: offsets(..)
      type(*), intent(inout) :: keys(..)
      integer(c_int), intent(in), optional :: direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    subroutine ordo_sort_segments_by_key(offsets, keys, values, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_sort_segments_by_key")
      import
      type(*), intent(in) :: offsets(..)
      type(*), intent(inout) :: keys(..), values(..)
      integer(c_int), intent(in), optional :: direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! Indices count from the start of their segment.
    subroutine ordo_argsort_segments(offsets, keys, indices, direction, context, stat, errmsg) &
        bind(c, name="ordo_fortran_argsort_segments")
      import
      type(*), intent(in) :: offsets(..), keys(..)
      type(*), intent(inout) :: indices(..)
      integer(c_int), intent(in), optional :: direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    subroutine ordo_sort_segments_with_indices(offsets, keys, indices, direction, context, &
        stat, errmsg) &
        bind(c, name="ordo_fortran_sort_segments_with_indices")
      import
      type(*), intent(in) :: offsets(..)
      type(*), intent(inout) :: keys(..), indices(..)
      integer(c_int), intent(in), optional :: direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! Segment s gives top_keys(:, s). Past the end of a short one, top_indices is -1.
    subroutine ordo_top_k_segments(offsets, keys, top_keys, top_indices, direction, context, &
        stat, errmsg) &
        bind(c, name="ordo_fortran_top_k_segments")
      import
      type(*), intent(in) :: offsets(..), keys(..)
      type(*), intent(inout) :: top_keys(..), top_indices(..)
      integer(c_int), intent(in), optional :: direction
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! The items whose key is b are indices(bin_offsets(b):bin_offsets(b + 1) - 1).
    subroutine ordo_bin_by_key(keys, indices, bin_offsets, context, stat, errmsg) &
        bind(c, name="ordo_fortran_bin_by_key")
      import
      type(*), intent(in) :: keys(..)
      type(*), intent(inout) :: indices(..), bin_offsets(..)
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! array(i) = array(indices(i)) for all i at once, in dimension dim.
    subroutine ordo_permute(indices, array, dim, context, stat, errmsg) &
        bind(c, name="ordo_fortran_permute")
      import
      type(*), intent(in) :: indices(..)
      type(*), intent(inout) :: array(..)
      integer(c_int), intent(in), optional :: dim
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine

    ! to(i) = from(indices(i)), in dimension dim.
    subroutine ordo_gather(indices, from, to, dim, context, stat, errmsg) &
        bind(c, name="ordo_fortran_gather")
      import
      type(*), intent(in) :: indices(..), from(..)
      type(*), intent(inout) :: to(..)
      integer(c_int), intent(in), optional :: dim
      type(ordo_context), intent(in), optional :: context
      include "status.inc"
    end subroutine
  end interface
end module
