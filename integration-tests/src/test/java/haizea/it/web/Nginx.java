package haizea.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.it.support.Waiting;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;

/** A real nginx with the manual's site, on a free loopback port and with all its files in one folder. */
final class Nginx implements AutoCloseable {
    private static final Path PROGRAM = Path.of("/usr/sbin/nginx");

    private final Process process;
    private final int port;

    /** The folder has the certificate and its key. The settings are for the {@code http} block. */
    Nginx(Path folder, String serverUrl, String settings) throws Exception {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String site = StringUtils.substringBetween(Files.readString(Path.of("../docs/server.md")), "```nginx", "```");
        assertThat(site).contains("listen 443", "http://127.0.0.1:42493");
        Files.writeString(folder.resolve("nginx.conf"), """
                daemon off;
                pid nginx.pid;
                events {}
                http {
                    access_log off;
                    client_body_temp_path body;
                    proxy_temp_path proxy;
                    fastcgi_temp_path fastcgi;
                    scgi_temp_path scgi;
                    uwsgi_temp_path uwsgi;
                    proxy_max_temp_file_size 0;
                    %s
                    %s
                }
                """.formatted(
                        settings,
                        site.replace("listen 443", "listen 127.0.0.1:" + port)
                                .replace("http://127.0.0.1:42493", serverUrl)
                                .replace("/etc/ssl/lab.example/fullchain.pem", "cert.pem")
                                .replace("/etc/ssl/lab.example/key.pem", "key.pem")));
        Path log = folder.resolve("nginx.log");
        process = new ProcessBuilder(PROGRAM.toString(), "-p", folder + "/", "-c", "nginx.conf", "-e", "stderr")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        // It writes that file once it listens.
        Waiting.until("nginx listens", () -> Files.exists(folder.resolve("nginx.pid")) || !process.isAlive());
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    static boolean isInstalled() {
        return Files.isExecutable(PROGRAM);
    }

    /** The server's public address, without a slash at its end. */
    String url() {
        return "https://localhost:" + port + "/haizea";
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
