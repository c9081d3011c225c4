package haizea.tools.benchmark;

import haizea.formats.xmlrpc.HttpEndpoint;
import haizea.formats.xmlrpc.XmlRpcClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;

/** A client that asks in turn for a random page of the list, and for the earliest starts of a random shape. */
final class ReaderLoad {
    private final URI server;
    private final int leases;
    private final long horizonSeconds;
    private final SplittableRandom random = new SplittableRandom(2);
    private final List<Long> pages = new ArrayList<>();
    private final List<Long> queries = new ArrayList<>();

    ReaderLoad(URI server, int leases, long horizonSeconds) {
        this.server = server;
        this.leases = leases;
        this.horizonSeconds = horizonSeconds;
    }

    /** Reads without a pause for as long as the condition holds, and describes the answers' times. */
    String readWhile(IntPredicate goesOn) throws IOException {
        pages.clear();
        queries.clear();
        while (pages.isEmpty() || goesOn.test(pages.size())) {
            pages.add(time("leases?limit=100&after=" + random.nextInt(leases)));
            queries.add(time("availability?vms=" + (1 << random.nextInt(10)) + "&duration=" + random.nextInt(1, 25)
                    + "h&from=%2B" + random.nextLong(horizonSeconds) + "s"));
        }
        return pages.size() + " pages of 100: " + new Latencies(pages) + "; as many availability queries: "
                + new Latencies(queries);
    }

    private long time(String path) throws IOException {
        long began = System.nanoTime();
        try (InputStream in = new HttpEndpoint(
                        server.resolve("/api/v1/" + path), null, null, XmlRpcClient.ANSWER_MILLIS)
                .send("GET", Map.of(), null)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return System.nanoTime() - began;
    }
}
