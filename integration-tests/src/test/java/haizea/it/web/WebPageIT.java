package haizea.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.RunningSite;
import haizea.it.support.Waiting;
import haizea.server.access.Caller;
import haizea.server.access.Revocations;
import haizea.server.access.TokenFile;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

@Timeout(240)
@EnabledIf("haizea.it.web.Browser#isInstalled")
class WebPageIT {
    private static final String ONE_HOST = """
            [general]
            mode: simulated
            [simulation]
            clock: real
            resources: 1 CPU:200 Memory:4096
            [scheduling]
            backfilling: off
            """;
    private static final String PREVIEW = "#preview[aria-busy=false]";
    private static final String STATE = "[data-fact=State]";
    private static final String DURATION = "[data-fact=Duration]";

    private static Browser page;

    private RunningSite site;
    private TokenFile tokens;

    @BeforeAll
    static void startBrowser(@TempDir Path home) {
        page = new Browser(home);
    }

    @AfterAll
    static void stopBrowser() {
        page.close();
    }

    @BeforeEach
    void startServer(@TempDir Path home) throws Exception {
        tokens = new TokenFile(home.resolve(".haizea/tokens"));
        site = new RunningSite(home, ONE_HOST);
        page.open(site.start().url());
        page.awaitText(PREVIEW, "Would start now");
    }

    @AfterEach
    void thePageMadeNoError() {
        try {
            assertThat(page.errors()).isEmpty();
        } finally {
            site.close();
        }
    }

    @Test
    void aLeaseIsSubmittedExtendedAndCancelled() throws Exception {
        page.type("[name=name]", "demo");
        page.set("[name=when]", "exact");
        page.set("[name=start]", "2100-01-01T12:00");
        page.type("[name=duration]", "2h30m");
        page.awaitText(PREVIEW, "Would start Fri 1 Jan 2100, 12:00");
        page.click("#request .primary");

        page.awaitText("#details-title", "#1 demo");
        assertThat(site.lease(1)).containsEntry("type", "AR").containsEntry("seconds", 9000);

        page.click("#extend");
        page.awaitText(DURATION, "3 h 30 min");
        page.type("#change [name=value]", "+15m" + Keys.ENTER);
        page.awaitText(DURATION, "3 h 45 min");
        assertThat(site.lease(1)).containsEntry("seconds", 13_500);

        page.click("#cancel");
        page.click("#confirm [value=yes]");
        page.awaitText(STATE, "Cancelled");
        assertThat(site.lease(1)).containsEntry("state", "Cancelled");
        assertThat(page.shows("#actions")).isFalse();
        page.click("[data-list=finished]");
        page.awaitText("tbody", "demo");
    }

    @Test
    void aLeaseIsResizedAndEndedAndHeadsTheFinishedOnes() throws Exception {
        site.run("request-lease", "-t", "2100-01-01T12:00Z", "-d", "1h");
        site.run("cancel-lease", "-l", 1);
        site.run("request-lease", "-t", "now", "-d", "1h", "-c", 1);
        page.type("#find input", "2" + Keys.ENTER);
        page.awaitText(STATE, "Active");

        page.set("#change [name=field]", "vms");
        page.type("#change [name=value]", "2" + Keys.ENTER);
        page.awaitText("#change-outcome", "Changed");
        assertThat(site.lease(2)).containsEntry("vms", 2);

        page.click("#end");
        page.click("#confirm [value=yes]");
        page.awaitText(STATE, "Done");
        page.click("[data-list=finished]");
        page.awaitText("tbody tr:nth-child(2)", "Cancelled");
        assertThat(page.text("tbody tr:first-child")).contains("#2", "Done");
    }

    @Test
    void aRefusalIsExplainedBeforehandWithAStartThatFits() throws Exception {
        site.run("request-lease", "-t", "2100-01-01T12:00Z", "-d", "1h", "-n", 2, "-c", 1);
        page.set("[name=when]", "exact");
        page.set("[name=start]", "2100-01-01T12:30");
        page.awaitText(PREVIEW, "room for 0 of 1 VMs");

        page.click("#preview button");
        page.awaitText(PREVIEW, "Would start Fri 1 Jan 2100, 13:00");
        page.click("#request .primary");
        page.awaitText("[data-fact=Start]", "13:00:00");

        page.type("#find input", "1" + Keys.ENTER);
        page.awaitText("[data-fact=Start]", "12:00:00");
        page.click("#extend");
        page.await("#change-outcome.bad");
        assertThat(site.lease(1)).containsEntry("seconds", 3600);
    }

    @Test
    void theQueueFollowsOtherClientsAndSaysWhyALeaseWaits() throws Exception {
        page.awaitText("#no-rows", "Nobody is waiting");

        fillTheHost();
        site.run("request-lease", "-d", "1h");

        page.awaitText("tbody", "#2");
        assertThat(page.text("tbody td:last-child"))
                .isEqualToIgnoringCase((String) site.lease(2).get("waits_for"));

        site.run("cancel-lease", "-l", 1);
        page.awaitText("#no-rows", "Nobody is waiting");
    }

    @Test
    void markupInANameStaysText() throws Exception {
        String name = "<img id=evil src=x onerror=alert(1)><b>&amp;</b>";
        page.type("[name=name]", name);
        page.type("[name=duration]", "2d");
        page.type("#request [name=vms]", "2" + Keys.ENTER);
        page.awaitText("#details-title", name);
        page.click("#new-lease");
        page.press(Keys.ENTER);

        page.awaitText("tbody", name);
        Waiting.until("the timeline names the lease", () -> {
            page.pointNearTop("canvas");
            return page.text(".timeline-tip").contains(name);
        });
        assertThat(page.run("return document.querySelector('#evil, b')")).isNull();
    }

    @Test
    void aTokenSignsInUntilItIsRevoked() throws Exception {
        fillTheHost();
        String token = tokens.create(new Caller("ann", false));

        page.type("#sign-in input", "hz_wrong" + Keys.ENTER);
        page.awaitText("#sign-in-error", "does not know this token");
        assertThat(page.shows("main")).isFalse();
        page.type("#sign-in input", token + Keys.ENTER);
        page.awaitText("#user", "ann");

        page.reload();
        page.type("[name=name]", "mine" + Keys.ENTER);
        page.awaitText("[data-fact=User]", "ann");
        assertThat(page.shows("#cancel")).isTrue();
        page.type("#find input", "1" + Keys.ENTER);
        page.awaitText(STATE, "Active");
        assertThat(page.shows("#cancel")).isFalse();

        page.click("#sign-out");
        page.type("#sign-in input", token + Keys.ENTER);
        page.awaitText("#user", "ann");
        tokens.revoke("ann", Revocations.of(tokens, null));
        page.await("#sign-in");
        assertThat(page.run("return sessionStorage.length")).isEqualTo(0L);
    }

    @Test
    void theKeyboardIsEnough() throws Exception {
        page.press("n", "typed");
        page.tabTo("[name=duration]");
        page.press("3h", Keys.ENTER);
        page.awaitText("#details-title", "#1 typed");

        page.press("n");
        page.await("#request");
        page.tabTo("canvas");
        String period = page.text("#period");
        page.press("+", Keys.ARROW_RIGHT);
        assertThat(page.text("#period")).isNotEqualTo(period);
        assertThat(page.shows("[data-span][aria-pressed=true]")).isFalse();
        page.press(Keys.HOME);
        page.await("[data-span][aria-pressed=true]");
        Waiting.until("J selects the lease", () -> {
            page.press("j");
            return page.text("#details-title").equals("#1 typed");
        });

        page.tabTo("#extend");
        page.press(Keys.SPACE);
        page.awaitText(DURATION, "4 h");
        page.tabTo("#cancel");
        page.press(Keys.ENTER);
        page.tabTo("#confirm [value=yes]");
        page.press(Keys.ENTER);
        page.awaitText(STATE, "Cancelled");
        assertThat(page.isFocused("#details-title")).isTrue();
    }

    @Test
    void theTimelineAlonePaintsTypesOverheadsAndSharedHosts() {
        Object painted = page.run("""
                const {Timeline} = await import("/static/timeline.js");
                const box = document.body.appendChild(document.createElement("div"));
                const timeline = new Timeline(box);
                const lease = (id, type, hosts, [migrate, start, run_start, run_end, end], ending) =>
                  ({id, type, slots: [{hosts, migrate, start, run_start, run_end, end, ending}]});
                timeline.setView(0, 100);
                timeline.setData({
                  hosts: [1, 2].map(id => ({id, capacity: {CPU: 200}})),
                  leases: [
                    lease(1, "Best-effort", [[1, 1, 2, 100]], [0, 10, 20, 50, 60], "suspend"),
                    lease(2, "AR", [[1, 1, 1, 200]], [60, 60, 60, 90, 100], "finish"),
                    lease(3, "Immediate", [[2, 1, 1, 100]], [0, 0, 0, 50, 50], "finish"),
                    lease(4, "Deadline", [[2, 1, 1, 100]], [20, 20, 20, 80, 80], "finish")],
                  maintenance: [{hosts: [2], start: 80, end: null}]});
                for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
                const canvas = box.querySelector("canvas");
                const names = ["migrate", "resume", "best-effort", "suspend", "reservation", "shutdown", "immediate",
                  "deadline", "closed", "paper"];
                const hex = name => d3.color(getComputedStyle(box).getPropertyValue("--" + name)).formatHex();
                return [0.25, 0.625, 0.875].map(down => [7, 17, 47, 57, 77, 97].map(time => {
                  const pixel = canvas.getContext("2d")
                    .getImageData(canvas.width * time / 100, canvas.height * down, 1, 1);
                  return names.find(name => hex(name) === d3.rgb(...pixel.data.slice(0, 3)).formatHex());
                }).join(" "));
                """);

        assertThat(painted)
                .isEqualTo(List.of(
                        "migrate resume best-effort suspend reservation shutdown",
                        "immediate immediate immediate paper paper closed",
                        "paper paper deadline deadline deadline closed"));
    }

    @Test
    void everythingComesFromTheServerAndNoOtherFileDoes() throws Exception {
        URI root = URI.create(site.url()).resolve("/");
        assertThat((List<?>) page.run("return performance.getEntriesByType('resource').map(it => it.name)"))
                .map(String::valueOf)
                .contains(root + "static/d3.js")
                .allMatch(address -> address.startsWith(root.toString()));
        assertThat(get(root).headers().firstValue("content-security-policy").orElseThrow())
                .contains("default-src 'none'", "script-src 'self';");
        for (String path : List.of("static/none.js", "static/../web/main.js", "static/%2e%2e/web/main.js")) {
            assertThat(get(URI.create(root + path)).statusCode()).as(path).isEqualTo(404);
        }
    }

    private static HttpResponse<Void> get(URI address) throws Exception {
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding());
    }

    private void fillTheHost() {
        site.run("request-lease", "-t", "now", "-d", "2d", "-n", 2, "-c", 1);
    }
}
