package haizea.tools.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import haizea.formats.io.Json;
import haizea.server.web.WebPage;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.text.StringSubstitutor;

/** Puts the page together in one file, from the report's own parts and those that it shares with the server's page. */
final class Page {
    /** What every report has near its beginning. */
    static final String MARK = "<meta name=\"generator\" content=\"haizea-report\">";

    private static final String OWN = "/haizea/report/";

    /** Each after those that it imports. They become one module, so their top-level names must differ. */
    private static final List<String> MODULES = List.of(
            WebPage.FOLDER + "dom.js",
            WebPage.FOLDER + "words.js",
            WebPage.FOLDER + "timeline.js",
            OWN + "amounts.js",
            OWN + "figure.js",
            OWN + "comparison-charts.js",
            OWN + "distribution-chart.js",
            OWN + "course-chart.js",
            OWN + "shade.js",
            OWN + "schedule.js",
            OWN + "timeline-svg.js",
            OWN + "run.js",
            OWN + "sweep.js",
            OWN + "main.js");

    private Page() {}

    static String html(Comparison comparison, WarmUp warmUp) {
        String d3 = "/*\n" + resource(WebPage.D3_FOLDER + "LICENSE") + "*/\n" + resource(WebPage.D3);
        String script = MODULES.stream()
                .flatMap(module -> resource(module).lines())
                .filter(line -> !line.startsWith("import "))
                .collect(joining("\n"));
        StringBuilder details = new StringBuilder();
        for (int run = 0; run < comparison.runs.size(); run++) {
            if (!comparison.runs.get(run).details().isEmpty()) {
                details.append("<script type=\"text/plain\" id=\"details-" + run + "\">")
                        .append(comparison.runs.get(run).details())
                        .append("</script>\n");
            }
        }
        return new StringSubstitutor(Map.of(
                        "mark", MARK,
                        "hashes", hash(d3) + " " + hash(script),
                        "style",
                                Stream.of(
                                                WebPage.FOLDER + "timeline.css",
                                                WebPage.FOLDER + "base.css",
                                                OWN + "report.css")
                                        .map(Page::resource)
                                        .collect(joining()),
                        // Without a "<", no text of a user's can end the element.
                        "summary", Json.write(PageData.of(comparison, warmUp)).replace("<", "\\u003c"),
                        "details", details,
                        "d3", d3,
                        "script", script))
                .setDisableSubstitutionInValues(true)
                .replace(resource(OWN + "page.html"));
    }

    private static String hash(String script) {
        return "'sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(script)) + "'";
    }

    /** With the line ends that a browser hashes. */
    private static String resource(String name) {
        return Uncheck.get(() -> IOUtils.resourceToString(name, UTF_8)).replace("\r\n", "\n");
    }
}
