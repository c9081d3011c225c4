package haizea.slottable;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The gaps of all hosts in order, in blocks that a search skips whole if their gaps end too soon or are too short. */
final class GapIndex {
    private static final int BLOCK_SIZE = 64;

    /** None is empty, unless it is the only one. */
    private Block[] blocks = {new Block()};

    private int count = 1;

    /** Where the last gap was added. The hosts of one lease get like gaps, one after another. */
    private int recent;

    static final class Block {
        private final Gap[] gaps = new Gap[BLOCK_SIZE];
        private int size;

        /** Bounds, which removals may leave too high until a search has been through in vain. */
        private long latestEnd = Long.MIN_VALUE;

        private long mostSeconds;

        private void insert(int place, Gap gap) {
            System.arraycopy(gaps, place, gaps, place + 1, size++ - place);
            gaps[place] = gap;
            gap.block = this;
            cover(gap);
        }

        private void cover(Gap gap) {
            latestEnd = Math.max(latestEnd, gap.end);
            mostSeconds = Math.max(mostSeconds, gap.seconds());
        }

        private void tighten() {
            latestEnd = Long.MIN_VALUE;
            mostSeconds = 0;
            for (int i = 0; i < size; i++) {
                cover(gaps[i]);
            }
        }

        private void giveTo(Block other, int from) {
            for (int i = from; i < size; i++) {
                other.insert(other.size, gaps[i]);
            }
            size = from;
        }

        /** How many of its gaps precede this one. */
        private int placeOf(Gap gap) {
            int low = 0;
            int high = size;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (gaps[middle].precedes(gap)) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }
    }

    void add(Gap gap) {
        if (recent >= count || !beginsBy(recent, gap) || (recent + 1 < count && beginsBy(recent + 1, gap))) {
            recent = blockOf(gap);
        }
        Block block = blocks[recent];
        block.insert(block.placeOf(gap), gap);
        if (block.size == BLOCK_SIZE) {
            blocks = count < blocks.length ? blocks : Arrays.copyOf(blocks, 2 * count);
            System.arraycopy(blocks, recent + 1, blocks, recent + 2, count++ - recent - 1);
            blocks[recent + 1] = new Block();
            block.giveTo(blocks[recent + 1], BLOCK_SIZE / 2);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A gap is in the index once, as itself.
    void remove(Gap gap) {
        Block block = requireNonNull(gap.block);
        int place = block.size - 1;
        while (block.gaps[place] != gap) {
            place--;
        }
        // Blocks are merged only when they are nearly empty, which bounds their number and is rare.
        int index = block.size == 1 || block.size == BLOCK_SIZE / 8 ? blockOf(gap) : -1;
        System.arraycopy(block.gaps, place + 1, block.gaps, place, --block.size - place);
        if (index > 0 && blocks[index - 1].size + block.size < BLOCK_SIZE * 3 / 4) {
            block.giveTo(blocks[index - 1], 0);
        }
        if (block.size == 0 && count > 1) {
            System.arraycopy(blocks, index + 1, blocks, index, --count - index);
        }
    }

    private boolean beginsBy(int index, Gap gap) {
        return index == 0 || !gap.precedes(blocks[index].gaps[0]);
    }

    /** The last block that does not begin after the gap, or else the first. */
    private int blockOf(Gap gap) {
        int low = 0;
        int high = count - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (beginsBy(middle, gap)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Visits the ranges with a gap around the whole interval, the snuggest first, while the visitor wants more. */
    void visitAround(long start, long end, Predicate<HostRange> visitor) {
        for (int index = lastBlockBegunBy(start); index >= 0; index--) {
            Block block = blocks[index];
            if (block.latestEnd < end) {
                continue;
            }
            boolean inVain = true;
            for (int i = block.size - 1; i >= 0; i--) {
                Gap gap = block.gaps[i];
                inVain &= gap.end < end;
                if (gap.end >= end && gap.start <= start && !visitor.test(gap.range)) {
                    return;
                }
            }
            if (inVain) {
                block.tighten();
            }
        }
    }

    private int lastBlockBegunBy(long time) {
        int low = 0;
        int high = count - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (blocks[middle].gaps[0].start <= time) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    Cursor lasting(long seconds) {
        return new Cursor(seconds);
    }

    /** Goes once through the gaps of some length, in order of their starts. */
    final class Cursor {
        private final long seconds;
        private int index;
        private int place;

        private Cursor(long seconds) {
            this.seconds = seconds;
        }

        /** Takes the next gap that has begun by this time and has the length left. */
        @Nullable
        Gap takeAt(long time) {
            return nextStart(time) <= time ? blocks[index].gaps[place++] : null;
        }

        /** The start of the next gap that has the length left at this time or later, or never. */
        long nextStart(long time) {
            for (; index < count; index++, place = 0) {
                Block block = blocks[index];
                if (block.latestEnd < time + seconds || block.mostSeconds < seconds) {
                    continue;
                }
                boolean inVain = place == 0;
                for (; place < block.size; place++) {
                    Gap gap = block.gaps[place];
                    if (gap.end >= time + seconds && gap.seconds() >= seconds) {
                        return gap.start;
                    }
                }
                if (inVain) {
                    block.tighten();
                }
            }
            return NEVER;
        }
    }
}
