package haizea.tools.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.Json;
import haizea.formats.text.Times;
import haizea.formats.xmlrpc.HttpEndpoint;
import haizea.formats.xmlrpc.XmlRpcClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A client that does a little of everything, with leases of under a minute, and now and then hangs up half way. */
final class MixedLoad {
    private static final String LEASE_XML = "<lease><nodes><node-set numnodes='2'><res type='CPU' amount='100'/>"
            + "<res type='Memory' amount='512'/></node-set></nodes><start><now/></start><duration time='DURATION'/></lease>";
    private static final int RECENT = 200;
    private static final List<String> READS = List.of(
            "leases?limit=100",
            "leases?finished=true&newest=true",
            "queue",
            "timeline",
            "hosts",
            "usage",
            "events?limit=100",
            "availability?vms=16&duration=1m",
            "../../metrics",
            "../../");

    private final URI server;
    private final int hosts;
    private final SplittableRandom random = new SplittableRandom(1);
    private int lastId = 1;

    MixedLoad(URI server, int hosts) {
        this.server = server;
        this.hosts = hosts;
    }

    int leases() {
        return lastId;
    }

    /** A refusal is part of the mix. A failure of the server is thrown. */
    void next() throws IOException {
        try {
            ask(random.nextInt(100));
        } catch (HttpEndpoint.StatusException e) {
            if (e.status() >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
                throw e;
            }
        }
    }

    private void ask(int percent) throws IOException {
        String recent = "leases/" + Math.max(1, lastId - random.nextInt(RECENT));
        if (percent < 40) {
            submit();
        } else if (percent < 45) {
            XmlRpcClient client = new XmlRpcClient(server, null, null);
            client.call("create_lease", LEASE_XML.replace("DURATION", Times.formatSpan(seconds())));
            client.call("get_leases");
        } else if (percent < 55) {
            send("POST", recent, Map.of(), random.nextBoolean() ? Map.of("duration", seconds()) : Map.of("vms", 2));
        } else if (percent < 62) {
            send("DELETE", recent, Map.of(), null);
        } else if (percent < 72) {
            send("GET", "leases/" + random.nextInt(1, lastId + 1), Map.of(), null);
        } else if (percent < 94) {
            send("GET", READS.get(random.nextInt(READS.size())), Map.of(), null);
        } else if (percent < 95) {
            send("POST", "maintenance", Map.of(), Map.of("hosts", random.nextInt(hosts) + 1, "duration", seconds()));
        } else if (percent < 97) {
            send("POST", "leases", Map.of(), Map.of("duration", "soon"));
        } else {
            hangUp();
        }
    }

    private void submit() throws IOException {
        Map<String, Object> lease = new HashMap<>(Map.of(
                "duration",
                seconds(),
                "vms",
                random.nextInt(1, 9),
                "memory",
                128,
                "user",
                "user" + random.nextInt(20)));
        int kind = random.nextInt(50);
        lease.putAll(
                kind < 25
                        ? Map.of("preemptible", true)
                        : kind < 40
                                ? Map.of("start", "+" + seconds() + "s")
                                : kind < 49
                                        ? Map.of("start", "+1s", "deadline", "+2m", "preemptible", true)
                                        : Map.of("start", "+1m", "repeat", "daily", "count", 3));
        Map<String, String> key =
                random.nextBoolean() ? Map.of() : Map.of("Idempotency-Key", Long.toHexString(random.nextLong()));
        if (Json.object(send("POST", "leases", key, lease)).get("id") instanceof Integer id) {
            lastId = id;
            if (lease.containsKey("repeat")) {
                send("DELETE", "series/" + id, Map.of(), null);
            }
        }
    }

    private long seconds() {
        return random.nextInt(5, 50);
    }

    /** In a stream of events, or in the middle of a request. */
    private void hangUp() throws IOException {
        try (Socket socket = new Socket(server.getHost(), server.getPort())) {
            boolean listens = random.nextBoolean();
            socket.getOutputStream()
                    .write((listens
                                    ? "GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n"
                                    : "POST /api/v1/leases HTTP/1.1\r\nHost: localhost\r\nContent-Length: 900\r\n\r\n{")
                            .getBytes(UTF_8));
            if (listens && socket.getInputStream().read() < 0) {
                throw new IOException("the stream of events did not begin");
            }
        }
    }

    byte[] send(String method, String path, Map<String, String> headers, @Nullable Map<String, ?> body)
            throws IOException {
        try (InputStream in = new HttpEndpoint(
                        server.resolve("/api/v1/").resolve(path), null, null, XmlRpcClient.ANSWER_MILLIS)
                .send(method, headers, body == null ? null : Json.write(body).getBytes(UTF_8))) {
            return in.readAllBytes();
        }
    }
}
