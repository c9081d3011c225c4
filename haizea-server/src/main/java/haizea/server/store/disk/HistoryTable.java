package haizea.server.store.disk;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.server.store.Cbor;
import haizea.server.store.FinishedLeases;
import haizea.server.store.FinishedLeases.Term;
import haizea.server.store.LeaseQuery;
import haizea.server.store.encoding.Decoder;
import haizea.server.store.encoding.Encoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A file of finished leases, with the ranges of their ids and of the times at which they finished. By number it holds:
 *
 * <pre>
 * 0            the states that occur in it
 * a lease's id the lease
 * from 2^46    the index: under the hash of a user and a state, the ids and finish times of those leases
 * </pre>
 */
record HistoryTable(String name, long checksum, int firstId, int lastId, long firstTime, long lastTime) {
    private static final long STATES = 0;
    private static final long INDEX = 1L << (TableFile.NUMBER_BITS - 1);

    /** The ids and times of one term's leases. {@code isAnybody} marks the term that has no user. */
    @SuppressWarnings("ArrayRecordComponent") // It only passes between this file and the library.
    record Postings(boolean isAnybody, String user, int state, int[] ids, long[] times) {
        Term term() {
            return new Term(isAnybody ? null : user, LeaseState.numbered(state));
        }
    }

    /** There must be at least one lease. */
    static HistoryTable write(Path file, FinishedLeases leases) throws IOException {
        SortedMap<Long, List<Postings>> index = new TreeMap<>();
        leases.byTerm()
                .forEach((term, found) -> index.computeIfAbsent(numberOf(term), any -> new ArrayList<>())
                        .add(new Postings(
                                term.user() == null,
                                requireNonNullElse(term.user(), ""),
                                term.state().number(),
                                found.keySet().stream().mapToInt(id -> id).toArray(),
                                found.values().stream()
                                        .mapToLong(LeaseQuery::finishTime)
                                        .toArray())));
        long checksum = TableFile.write(file, sink -> {
            sink.put(
                    STATES,
                    Cbor.write(leases.byTerm().keySet().stream()
                            .mapToInt(term -> term.state().number())
                            .distinct()
                            .sorted()
                            .toArray()));
            leases.byId().forEach((id, lease) -> sink.put(id, Encoder.lease(lease)));
            index.forEach((number, postings) -> sink.put(number, Cbor.write(postings)));
        });
        LongSummaryStatistics times = leases.byId().values().stream()
                .mapToLong(LeaseQuery::finishTime)
                .summaryStatistics();
        return new HistoryTable(
                String.valueOf(file.getFileName()),
                checksum,
                leases.byId().firstKey(),
                leases.byId().lastKey(),
                times.getMin(),
                times.getMax());
    }

    private static long numberOf(Term term) {
        String text = term.state().number() + (term.user() == null ? "" : " " + term.user());
        return INDEX | (ByteBuffer.wrap(DigestUtils.sha256(text)).getLong() & (INDEX - 1));
    }

    /** Tells without opening the file. */
    boolean mayHold(LeaseQuery query) {
        return firstId <= query.lastId()
                && query.firstId() <= lastId
                && firstTime <= query.finishedUntil()
                && query.finishedFrom() <= lastTime;
    }

    /** The first ids that match, in the query's order. It reads only the index. */
    List<Integer> idsOf(Path folder, LeaseQuery query) throws IOException {
        return TableFile.read(folder.resolve(name), table -> {
            IntStream.Builder ids = IntStream.builder();
            for (int state : Cbor.read(
                    int[].class,
                    table.get(STATES).orElseThrow(() -> new DamageException(folder.resolve(name), "is damaged")))) {
                Term term = new Term(query.user(), LeaseState.numbered(state));
                if (query.states().contains(term.state())) {
                    postings(table, term)
                            .ifPresent(postings -> IntStream.range(0, postings.ids.length)
                                    .map(at -> query.newestFirst() ? postings.ids.length - 1 - at : at)
                                    .filter(at -> query.includes(postings.ids[at], postings.times[at]))
                                    .limit(query.limit())
                                    .forEach(at -> ids.add(postings.ids[at])));
                }
            }
            return ids.build()
                    .boxed()
                    .sorted(query.order())
                    .limit(query.limit())
                    .toList();
        });
    }

    private static Optional<Postings> postings(TableFile table, Term term) throws IOException {
        Optional<byte[]> sameHash = table.get(numberOf(term));
        return sameHash.isEmpty()
                ? Optional.empty()
                : Stream.of(Cbor.read(Postings[].class, sameHash.get()))
                        .filter(postings -> postings.term().equals(term))
                        .findAny();
    }

    /** Those of the leases that it holds. */
    List<Lease> read(Path folder, List<Integer> ids, Decoder decoder) throws IOException {
        return TableFile.read(folder.resolve(name), table -> {
            List<Lease> leases = new ArrayList<>();
            for (int id : ids) {
                Optional<byte[]> bytes = table.get(id);
                if (bytes.isPresent()) {
                    leases.add(decoder.lease(bytes.get()));
                }
            }
            return leases;
        });
    }
}
