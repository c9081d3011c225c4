package haizea.config.ini;

import haizea.formats.text.Words;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A block of IPv4 addresses, such as {@code 192.0.2.0/24}. An address is a number from 0 to 2^32 - 1. */
public record Subnet(long first, int prefix) {
    public static final int BITS = 32;
    private static final Pattern ADDRESS = Pattern.compile("(0|[1-9]\\d{0,2})(\\.(0|[1-9]\\d{0,2})){3}");

    /** The one that holds the address. */
    public static Subnet around(long address, int prefix) {
        return new Subnet(address >> (BITS - prefix) << (BITS - prefix), prefix);
    }

    public static Subnet of(long address) {
        return new Subnet(address, BITS);
    }

    /** A lone address is a block of one. */
    public static Subnet parse(String text) {
        String[] parts = text.split("/", 2);
        return around(address(parts[0]), parts.length == 1 ? BITS : prefix(parts[1]));
    }

    static int prefix(String text) {
        if (!text.matches("\\d{1,2}") || Integer.parseInt(text) > BITS) {
            throw new IllegalArgumentException("expected a prefix length from 0 to 32 after the /");
        }
        return Integer.parseInt(text);
    }

    public static long address(String text) {
        if (!ADDRESS.matcher(text).matches() || parts(text).anyMatch(part -> part > 255)) {
            throw new IllegalArgumentException("expected an IPv4 address such as 192.0.2.1, not " + Words.quote(text));
        }
        return parts(text).reduce(0, (high, low) -> high << Byte.SIZE | low);
    }

    private static LongStream parts(String text) {
        return Stream.of(text.split("\\.", -1)).mapToLong(Long::parseLong);
    }

    public static String format(long address) {
        return (address >> 24) + "." + (address >> 16 & 255) + "." + (address >> 8 & 255) + "." + (address & 255);
    }

    /** The fewest blocks that hold the same addresses, in order. */
    public static List<Subnet> merged(Stream<Subnet> blocks) {
        Deque<Subnet> merged = new ArrayDeque<>();
        blocks.sorted(Comparator.comparingLong(Subnet::first).thenComparingInt(Subnet::prefix))
                .forEachOrdered(block -> {
                    if (merged.isEmpty() || !merged.getLast().contains(block.first)) {
                        Subnet joined = block;
                        while (!merged.isEmpty() && merged.getLast().parent().equals(joined.parent())) {
                            joined = merged.removeLast().parent();
                        }
                        merged.add(joined);
                    }
                });
        return List.copyOf(merged);
    }

    private Subnet parent() {
        return around(first, prefix - 1);
    }

    public long last() {
        return first + (1L << (BITS - prefix)) - 1;
    }

    public boolean contains(long address) {
        return first <= address && address <= last();
    }

    @Override
    public String toString() {
        return format(first) + "/" + prefix;
    }
}
