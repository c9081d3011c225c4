package haizea.server.api.routes;

import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.server.engine.Enactor;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Reads such as {@code 1-4,node7}: hosts by their numbers from 1, or their names. */
final class HostSelection {
    private HostSelection() {}

    static BitSet parse(String text, List<Enactor.Host> hosts) {
        BitSet chosen = new BitSet();
        for (String word : text.strip().split("[\\s,]+", -1)) {
            OptionalInt named = IntStream.range(0, hosts.size())
                    .filter(host -> hosts.get(host).name().equalsIgnoreCase(word))
                    .findFirst();
            if (named.isPresent()) {
                chosen.set(named.getAsInt());
            } else if (word.matches("\\d+(-\\d+)?")) {
                String[] ends = word.split("-", -1);
                int first = (int) Values.whole(ends[0], 1, hosts.size());
                chosen.set(first - 1, (int) Values.whole(ends[ends.length - 1], first, hosts.size()));
            } else {
                throw new IllegalArgumentException("there is no host " + Words.quote(word));
            }
        }
        return chosen;
    }
}
