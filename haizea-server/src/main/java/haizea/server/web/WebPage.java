package haizea.server.web;

import haizea.server.http.Reply;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.URL;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The web page's files, from the jar. They hold no data, so they need no token. */
public final class WebPage {
    public static final String FOLDER = "/haizea/web/";
    public static final String D3_FOLDER = "/META-INF/resources/webjars/d3/7.9.0/";
    public static final String D3 = D3_FOLDER + "dist/d3.min.js";

    private static final Pattern FILE = Pattern.compile("/static/([a-z0-9-]+\\.(css|js|svg))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    /** Trusted types make the browser refuse any string as markup, should the page's code ever offer one. */
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'");

    /** Each file is read once, because the thread that asks serves all connections. */
    private static final Map<String, Reply> READ = new ConcurrentHashMap<>();

    private WebPage() {}

    static Optional<Reply> find(String path) {
        if (path.equals("/")) {
            return file("index.html", "html");
        }
        Matcher file = FILE.matcher(path);
        return file.matches() ? file(file.group(1), file.group(2)) : Optional.empty();
    }

    private static Optional<Reply> file(String name, String extension) {
        return Optional.ofNullable(
                READ.computeIfAbsent(name.equals("d3.js") ? D3 : FOLDER + name, resource -> read(resource, extension)));
    }

    private static @Nullable Reply read(String resource, String extension) {
        URL file = WebPage.class.getResource(resource);
        if (file == null) {
            return null;
        }
        return Reply.of(
                        HttpResponseStatus.OK.code(),
                        TYPES.get(extension) + "; charset=utf-8",
                        Uncheck.get(() -> IOUtils.toByteArray(file)))
                .with("content-security-policy", POLICY)
                .with("cache-control", "no-cache");
    }
}
