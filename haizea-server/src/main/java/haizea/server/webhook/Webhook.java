package haizea.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import haizea.formats.io.InputFiles;
import haizea.formats.io.Json;
import haizea.formats.records.RecordChanges;
import haizea.formats.text.ConfigurationException;
import haizea.server.engine.CommandQueue;
import haizea.server.events.Event;
import haizea.server.events.EventLog;
import haizea.server.store.LeaseStore;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** Posts each event to the operator's URL, in order and at least once, on a thread of its own. */
public final class Webhook implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long LONGEST_PAUSE_SECONDS = 60;
    private static final int BATCH = 100;
    private static final int MOST_CHARACTERS = 10_000;

    /** Neither is ever logged. The key is empty if there is none. */
    public record Target(URI url, String key) {
        public static Target read(Path file) {
            List<String> lines = InputFiles.wholeText(file, "webhook file", MOST_CHARACTERS)
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
            try {
                URI url = new URI(lines.isEmpty() ? "" : lines.get(0));
                if (url.getHost() != null
                        && url.getUserInfo() == null
                        && String.valueOf(url.getScheme()).matches("(?i)https?")
                        && lines.size() <= 2) {
                    return new Target(url, lines.size() > 1 ? lines.get(1) : "");
                }
            } catch (URISyntaxException e) {
                throw new ConfigurationException(file + ": its first line is not a URL");
            }
            throw new ConfigurationException(
                    file + ": expected an http or https URL without a password, and at most a key on a second line");
        }
    }

    private final Target target;
    private final LeaseStore store;
    private final CommandQueue engine;
    private final EventLog events;
    private final Consumer<String> problems;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
    private final Thread thread = new Thread(this::run, "webhook");

    public Webhook(Target target, LeaseStore store, CommandQueue engine, EventLog events, Consumer<String> problems) {
        this.target = target;
        this.store = store;
        this.engine = engine;
        this.events = events;
        this.problems = problems;
        thread.setDaemon(true);
    }

    public Webhook start() {
        thread.start();
        return this;
    }

    private void run() {
        long pause = 0;
        while (!Thread.currentThread().isInterrupted()) {
            try {
                TimeUnit.SECONDS.sleep(pause);
                long seen = events.lastId();
                if (deliver() == 0) {
                    events.await(seen, LONGEST_PAUSE_SECONDS).get();
                }
                pause = 0;
            } catch (IOException | ExecutionException e) {
                if (pause == 0) {
                    problems.accept("The webhook at " + target.url.getHost() + " fails, and is tried again: "
                            + requireNonNullElse(e.getMessage(), "it does not answer"));
                }
                pause = Math.min(LONGEST_PAUSE_SECONDS, 2 * pause + 1);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns how many it delivered. */
    private int deliver() throws IOException, InterruptedException, ExecutionException {
        RecordChanges delivered = new RecordChanges();
        try {
            for (Event event : store.snapshot().records().after(EventLog.OUTBOX, 0L, BATCH)) {
                post(Json.write(event).getBytes(UTF_8));
                delivered.remove(EventLog.OUTBOX.key(event.id()));
            }
        } finally {
            if (!delivered.isEmpty()) {
                engine.keep(delivered).get();
            }
        }
        return delivered.size();
    }

    private void post(byte[] body) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(target.url)
                .timeout(PATIENCE)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (!target.key.isEmpty()) {
            request.header("Haizea-Signature", "sha256=" + sign(body));
        }
        // The answer's body is not waited for, so one that never ends holds nothing up.
        HttpResponse<InputStream> answer = client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        answer.body().close();
        if (answer.statusCode() / 100 != 2) {
            throw new IOException("HTTP " + answer.statusCode());
        }
    }

    private String sign(byte[] body) {
        return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, target.key).hmacHex(body);
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
