package haizea.it.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.config.Console;
import haizea.formats.io.Xml;
import haizea.it.support.Waiting;
import haizea.tools.cli.Command;
import haizea.tools.operator.HaizeaCommand;
import haizea.tools.report.ReportCommand;
import haizea.tools.sweep.SweepCommand;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

@Timeout(240)
@EnabledIf("haizea.it.web.Browser#isInstalled")
class ReportIT {
    private static final Path SAMPLES = Path.of("../config/samples").toAbsolutePath();

    private static Browser page;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser(@TempDir Path home) {
        page = new Browser(home);
    }

    @AfterAll
    static void stopBrowser() {
        page.close();
    }

    /** The page's policy forbids loading anything, so this also shows that it stands alone. */
    @AfterEach
    void thePageMadeNoError() {
        assertThat(page.errors()).isEmpty();
    }

    private static void run(Command command, Object... arguments) {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        assertThat(command.call(
                        new Console(nowhere, nowhere, false),
                        Stream.of(arguments).map(String::valueOf).toList()))
                .isZero();
    }

    private void sweep(Path configuration) {
        run(new SweepCommand(), "-c", configuration, "--datadir", folder);
    }

    private void open(Object... flags) throws Exception {
        Path report = folder.resolve("report.html");
        run(
                new ReportCommand(),
                Stream.concat(Stream.of(folder, "-o", report), Stream.of(flags)).toArray());
        page.open(report);
        page.await("figure");
    }

    private static long count(String selector) {
        return (Long) page.run("return document.querySelectorAll(arguments[0]).length", selector);
    }

    /** The file that a button would save. */
    private static Element saved(String button) throws Exception {
        return Xml.parse((String) page.run("""
                let file;
                URL.createObjectURL = blob => (file = blob, "#");
                HTMLAnchorElement.prototype.click = () => {};
                document.querySelector(arguments[0]).click();
                return await file.text();
                """, button));
    }

    /** The names of the colours at pairs of a share of the width and one of the height. */
    private static Object painted(double... places) {
        return page.run("""
                for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
                const canvas = document.querySelector("#timeline canvas");
                const hex = name => d3.color(getComputedStyle(canvas).getPropertyValue("--" + name)).formatHex();
                const places = JSON.parse(arguments[0]);
                return d3.range(0, places.length, 2).map(at => {
                  const pixel = canvas.getContext("2d")
                    .getImageData(canvas.width * places[at], canvas.height * places[at + 1], 1, 1);
                  return ["best-effort", "reservation", "immediate", "paper"]
                    .find(name => hex(name) === d3.rgb(...pixel.data.slice(0, 3)).formatHex()) ?? "other";
                }).join(" ");
                """, Arrays.toString(places));
    }

    @Test
    void aRunHasItsTimelineCountersAndDistributions() throws Exception {
        sweep(SAMPLES.resolve("replay.conf"));
        open();

        // The reservation's 13 VMs leave half of the first host free, and two leases share the last.
        assertThat(painted(0.1, 0.3, 0.3, 0.06, 0.3, 0.2, 0.3, 0.9, 0.09, 0.78, 0.09, 0.9, 0.8, 0.9))
                .isEqualTo("best-effort reservation paper reservation immediate best-effort paper");
        assertThat(page.text("#figures")).contains("Mean wait\n1 h 6 min");
        assertThat(count("#course .curve, #distributions .curve")).isEqualTo(4);
        page.pointNearTop("#timeline canvas");
        page.awaitText(".timeline-tip", "Run 4 h – 5 h");
        assertThat(saved("#save-timeline").getTextContent()).contains("#2", "Lost run", "4 h");
        page.click("[data-time='2']");
        page.awaitText("#period", "2 h 15 min – 6 h 46 min");
        assertThat(page.text("#course")).contains("3 h").doesNotContain("8 h");
    }

    @Test
    void aSweepIsComparedByAnyAttributeAndItsRunsOpen() throws Exception {
        sweep(SAMPLES.resolve("sweep.conf"));
        open("--baseline", "profile=fcfs");

        assertThat(count("#charts figure")).isEqualTo(4);
        assertThat(count("#charts figure:first-child .interval")).isEqualTo(6);
        Element chart = saved("#charts button");
        assertThat(chart.getNamespaceURI()).isEqualTo("http://www.w3.org/2000/svg");
        assertThat(chart.getTextContent()).contains("Mean wait", "responsive", "offered-load", "90%");
        page.set("[name=measure]", "waits");
        assertThat(count("#charts .curve")).isEqualTo(6);
        page.set("[name=measure]", "1");
        page.set("[name=along]", "0");
        page.click("[name=change]");
        assertThat(page.text("#charts")).contains("Mean slowdown, change from profile = fcfs", "offered-load: 60%");
        page.click("[data-column='3']");
        assertThat(page.text("tbody tr")).startsWith("responsive");
        page.click("tbody a:nth-child(2)");
        page.awaitText("#run-name", "_seed=2");
        page.await("#timeline canvas");
    }

    @Test
    void aCrowdedViewStillShowsWhereHostsAreBusy() throws Exception {
        // 40,000 short jobs on one host, with a pause in the middle.
        Files.writeString(
                folder.resolve("log.swf"),
                IntStream.range(0, 40_000)
                        .mapToObj(job -> (job + 1) + " " + (job < 20_000 ? job : job + 20_000) * 10
                                + " -1 10 1 -1 -1 1 10 -1 1 1 1 -1 1 -1 -1 -1\n")
                        .collect(joining()));
        sweep(Files.writeString(
                folder.resolve("m.conf"),
                "[multi]\ntracefiles: log.swf\n[simulation]\nresources: 1 CPU:100 Memory:1024"));
        open();

        page.awaitText("#timeline-note", "largest leases in view are solid");
        assertThat(painted(0.1, 0.1, 0.5, 0.1, 0.95, 0.1)).isEqualTo("best-effort paper other");
        page.click("[data-time='2']");
        Waiting.until("all leases are drawn", () -> page.text("#timeline-note").isEmpty());
    }

    @Test
    void usersTextStaysText() throws Exception {
        String markup = "</script><i id=x>${script}&amp;";
        for (String name : List.of("a", "b")) {
            run(new HaizeaCommand(), "-c", Files.writeString(folder.resolve(name + ".conf"), """
                    [simulation]
                    clock: simulated
                    [tracefile]
                    tracefile: %s
                    [accounting]
                    datafile: %s
                    attributes: label=%s
                    """.formatted(
                            SAMPLES.resolve("lab-day.lwf"), folder.resolve(name + ".dat"), name + markup)));
        }
        open();

        assertThat(page.text("#table")).contains("a" + markup);
        assertThat(saved("#charts button").getTextContent()).contains("b" + markup);
        page.click("tbody a");
        page.awaitText("#timeline-note", "add schedule to [accounting] probes");
        assertThat(count("#x")).isZero();
    }
}
