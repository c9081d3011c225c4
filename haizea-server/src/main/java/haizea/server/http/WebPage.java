package haizea.server.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The web page's files, from the jar. */
final class WebPage {
    private static final Pattern FILE = Pattern.compile("/static/([a-z0-9-]+\\.(html|js|css))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css");

    private WebPage() {}

    static Optional<Reply> find(String path) {
        Matcher file = FILE.matcher(path.equals("/") ? "/static/index.html" : path);
        try (InputStream in =
                file.matches() ? WebPage.class.getResourceAsStream("/haizea/web/" + file.group(1)) : null) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(Reply.of(
                                    HttpURLConnection.HTTP_OK,
                                    TYPES.get(file.group(2)) + "; charset=utf-8",
                                    in.readAllBytes())
                            .with("content-security-policy", "default-src 'self'; frame-ancestors 'none'"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
