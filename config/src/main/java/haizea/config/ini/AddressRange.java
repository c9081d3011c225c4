package haizea.config.ini;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** IPv4 addresses for VMs, with the prefix length of their subnet: {@code 192.0.2.100-192.0.2.199/24}. */
public record AddressRange(long first, long last, int prefix) {
    private static final Pattern WRITTEN = Pattern.compile("([\\d.]+) *- *([\\d.]+)/(\\d+)");
    private static final int MOST = 65_536;

    public static AddressRange parse(String text) {
        Matcher parts = WRITTEN.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("expected FIRST-LAST/PREFIX, such as 192.0.2.100-192.0.2.199/24");
        }
        AddressRange range = new AddressRange(
                Subnet.address(parts.group(1)), Subnet.address(parts.group(2)), Subnet.prefix(parts.group(3)));
        Subnet subnet = range.subnet();
        if (range.size() < 1 || range.size() > MOST) {
            throw new IllegalArgumentException("expected the lower address first, and " + MOST + " addresses at most");
        }
        if (range.first == subnet.first() || range.last >= subnet.last()) {
            throw new IllegalArgumentException("expected addresses of " + subnet + ", without its first and last");
        }
        return range;
    }

    public Subnet subnet() {
        return Subnet.around(first, prefix);
    }

    public long size() {
        return last - first + 1;
    }

    public boolean contains(long address) {
        return first <= address && address <= last;
    }

    public List<Subnet> blocks() {
        return Subnet.merged(LongStream.rangeClosed(first, last).mapToObj(Subnet::of));
    }

    @Override
    public String toString() {
        return Subnet.format(first) + "-" + Subnet.format(last) + "/" + prefix;
    }
}
