package haizea.it.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.formats.io.Json;
import haizea.it.support.RunningSite;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Prints the frame times that docs/web.md gives. It checks only that the page had the whole plan to draw. */
@EnabledIfSystemProperty(named = "frames", matches = "true", disabledReason = "a measurement; -Dframes runs it")
@Timeout(300)
@EnabledIf("haizea.it.web.Browser#isInstalled")
class FrameTimeIT {
    private static final int LEASES = 10_000;
    private static final int SPREAD_SECONDS = 40 * 3600;
    private static final String SITE = """
            [general]
            mode: simulated
            [simulation]
            clock: real
            resources: 1000 CPU:400 Memory:16384
            """;
    private static final String PAN_AND_ZOOM = """
            const keys = ["-", "ArrowLeft", "ArrowRight", "+"];
            const canvas = document.querySelector("canvas");
            const times = [];
            let last = await new Promise(requestAnimationFrame);
            for (let frame = 0; frame < 1200; frame++) {
              canvas.dispatchEvent(new KeyboardEvent("keydown", {key: keys[frame % keys.length]}));
              const now = await new Promise(requestAnimationFrame);
              times.push(now - last);
              last = now;
            }
            const [median, p95, longest] = [0.5, 0.95, 1].map(part => d3.quantile(times, part).toFixed(1));
            return `mean ${d3.mean(times).toFixed(1)}, median ${median}, 95% ${p95}, longest ${longest} ms`;
            """;

    private final HttpClient client = HttpClient.newHttpClient();

    @Test
    void aThousandHostsAndTenThousandLeases(@TempDir Path home) throws Exception {
        try (Browser page = new Browser(home);
                RunningSite site = new RunningSite(home.resolve("site"), SITE).start()) {
            URI api = URI.create(site.url()).resolve("/api/v1/");
            Instant first = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1800);
            reserve(api, first);
            String period = "from=" + first.getEpochSecond() + "&to=" + (first.getEpochSecond() + SPREAD_SECONDS);
            Map<String, Object> plan = send(HttpRequest.newBuilder(api.resolve("timeline?" + period)));
            assertThat((List<?>) plan.get("leases")).hasSize(LEASES);

            page.open(site.url());
            page.click("[data-span='172800']");
            page.awaitText("#site", "1,000 hosts");
            System.out.println("While the wider period loads: " + page.run(PAN_AND_ZOOM));
            System.out.println("With all leases loaded: " + page.run(PAN_AND_ZOOM));

            assertThat(page.text("#connection")).contains("Live");
            assertThat(page.errors()).isEmpty();
        }
    }

    private void reserve(URI api, Instant first) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < LEASES; i++) {
            String request = Json.write(Map.of(
                    "name",
                    "job-" + i,
                    "start",
                    first.plusSeconds((long) i * SPREAD_SECONDS / LEASES).toString(),
                    "duration",
                    (30 + random.nextInt(120)) + "m",
                    "vms",
                    1 + random.nextInt(16),
                    "cpu",
                    1,
                    "memory",
                    1024));
            send(HttpRequest.newBuilder(api.resolve("leases"))
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(request, UTF_8)));
        }
    }

    private Map<String, Object> send(HttpRequest.Builder request) throws Exception {
        return Json.object(client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .body());
    }
}
