package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What one host has free, as a step function. A row holds from its time until the next row's. The first row is the
 * present, the last is the empty host, and neighbours always differ, so equal futures have equal rows.
 */
final class Timeline {
    static final int NO_ROW = -1;

    /** The room for a shape that needs nothing. */
    private static final int AMPLE = Integer.MAX_VALUE - 1;

    private static final int NEAR_ROWS = 4;
    private static final int TENANTS = 1;
    private static final int FREE = 2;

    private final int stride;
    private long[] cells;
    private int head;
    private int tail;

    /** A closed host keeps its reservations, and has room for no more. */
    boolean closed;

    /** Where the last search ended, counted from the head. The next is usually for the same row or a near one. */
    private int recent;

    Timeline(Resources capacity) {
        stride = FREE + capacity.kinds();
        cells = new long[stride];
        cells[0] = Long.MIN_VALUE;
        System.arraycopy(capacity.amounts, 0, cells, FREE, capacity.kinds());
        tail = stride;
    }

    Timeline(Timeline original) {
        stride = original.stride;
        closed = original.closed;
        tail = original.tail - original.head;
        cells = new long[tail + 4 * stride];
        System.arraycopy(original.cells, original.head, cells, 0, tail);
    }

    boolean sameAs(Timeline other) {
        return closed == other.closed
                && tail - head == other.tail - other.head
                && cells[tail - stride] == other.cells[other.tail - stride]
                && Arrays.equals(cells, head, tail, other.cells, other.head, other.tail);
    }

    void dropPast(long now) {
        head = rowAt(now);
        cells[head] = Long.MIN_VALUE;
    }

    long firstChange() {
        return timeOf(head + stride);
    }

    long changeAfter(long time) {
        return timeOf(rowAt(time) + stride);
    }

    boolean holdsWhenEmpty(Resources shape, int vms) {
        return holds(tail - stride, shape, vms);
    }

    int rows() {
        return (tail - head) / stride;
    }

    int firstRow() {
        return head;
    }

    /** The first row from this one on with room for the shape, or {@link #NO_ROW}. */
    int nextRoom(int from, Resources shape) {
        for (int row = from; row < tail; row += stride) {
            if (holds(row, shape, 1)) {
                return row;
            }
        }
        return NO_ROW;
    }

    /** The first row after this one without room for the shape. The row after the last has none. */
    int nextLack(int after, Resources shape) {
        int row = after + stride;
        while (row < tail && holds(row, shape, 1)) {
            row += stride;
        }
        return row;
    }

    int tenants(int row) {
        return (int) cells[row + TENANTS];
    }

    /** How many VMs of the shape fit throughout the window. */
    int room(Resources shape, long start, long end) {
        int room = AMPLE;
        for (int row = rowAt(start); room > 0 && timeOf(row) < end; row += stride) {
            room = Math.min(room, roomIn(row, shape));
        }
        return room;
    }

    @Nullable
    Vacancy vacancy(Resources shape, Interval window, long now, int firstHost, int hosts) {
        int first = rowAt(window.start());
        int room = AMPLE;
        int row = first;
        for (; timeOf(row) < window.end(); row += stride) {
            room = Math.min(room, roomIn(row, shape));
            if (room == 0) {
                return null;
            }
        }
        return new Vacancy(firstHost, hosts, room, tenants(first), Math.max(now, cells[first]), timeOf(row));
    }

    /** The first time from {@code start} at which fewer than {@code vms} fit, or {@code limit} if that is sooner. */
    long holdsUntil(Resources shape, int vms, long start, long limit) {
        for (int row = rowAt(start); timeOf(row) < limit; row += stride) {
            if (!holds(row, shape, vms)) {
                return Math.max(start, cells[row]);
            }
        }
        return limit;
    }

    /** The first time from {@code from} up to {@code latest} at which {@code vms} fit for {@code seconds}, or never. */
    long earliest(Resources shape, int vms, long from, long latest, long seconds) {
        long start = from;
        for (int row = rowAt(from); row < tail && start <= latest && cells[row] < start + seconds; row += stride) {
            if (!holds(row, shape, vms)) {
                start = timeOf(row + stride);
            }
        }
        return start <= latest ? start : NEVER;
    }

    /**
     * Takes ({@code sign} 1) or returns (-1) a run's share of this host, and tells whether the host is still within
     * its capacity. A start of {@link Long#MIN_VALUE} is the present.
     *
     * <pre>
     * free   4 4 4 2 2 4 4
     * take     [1 1 1 1)
     * free   4 3 3 1 1 4 4
     * </pre>
     */
    boolean change(Run run, int sign, long start, long end) {
        makeRoomForTwoRows();
        int first = splitAt(start);
        int last = splitAt(end);
        long[] shape = run.shape().amounts;
        long vms = (long) sign * run.vmsPerHost();
        long signs = 0;
        for (int row = first; row < last; row += stride) {
            cells[row + TENANTS] += sign;
            signs |= cells[row + TENANTS];
            for (int kind = 0; kind < shape.length; kind++) {
                cells[row + FREE + kind] -= vms * shape[kind];
                signs |= cells[row + FREE + kind];
            }
        }
        dropIfRedundant(last);
        dropIfRedundant(first);
        return signs >= 0;
    }

    long timeOf(int row) {
        return row < tail ? cells[row] : NEVER;
    }

    private boolean holds(int row, Resources shape, int vms) {
        long[] needs = shape.amounts;
        for (int kind = 0; kind < needs.length; kind++) {
            if (cells[row + FREE + kind] < needs[kind] * vms) {
                return false;
            }
        }
        return !closed;
    }

    private int roomIn(int row, Resources shape) {
        long room = closed ? 0 : AMPLE;
        long[] needs = shape.amounts;
        for (int kind = 0; kind < needs.length; kind++) {
            long free = cells[row + FREE + kind];
            long need = needs[kind];
            if (free < need) {
                return 0;
            }
            if (need > 0) {
                room = Math.min(room, free < 2 * need ? 1 : free / need);
            }
        }
        return (int) room;
    }

    private int rowAt(long time) {
        if (timeOf(head + stride) > time) {
            return head;
        }
        int near = head + recent;
        for (int tries = 0; tries < NEAR_ROWS && near < tail; tries++) {
            if (cells[near] > time) {
                near -= stride;
            } else if (timeOf(near + stride) <= time) {
                near += stride;
            } else {
                recent = near - head;
                return near;
            }
        }
        int low = 1;
        int high = (tail - head) / stride - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (cells[head + middle * stride] <= time) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        recent = low * stride;
        return head + recent;
    }

    private int splitAt(long time) {
        int row = rowAt(time);
        if (cells[row] == time) {
            return row;
        }
        System.arraycopy(cells, row, cells, row + stride, tail - row);
        tail += stride;
        cells[row + stride] = time;
        return row + stride;
    }

    private void dropIfRedundant(int row) {
        if (row == head) {
            return;
        }
        for (int cell = row + TENANTS; cell < row + stride; cell++) {
            if (cells[cell] != cells[cell - stride]) {
                return;
            }
        }
        System.arraycopy(cells, row + stride, cells, row, tail - row - stride);
        tail -= stride;
    }

    private void makeRoomForTwoRows() {
        if (tail + 2 * stride > cells.length) {
            int used = tail - head;
            long[] wider = used + used / 2 + 2 * stride > cells.length ? new long[2 * used + 2 * stride] : cells;
            System.arraycopy(cells, head, wider, 0, used);
            cells = wider;
            head = 0;
            tail = used;
        }
    }
}
