package haizea.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import haizea.formats.xmlrpc.Call;
import haizea.formats.xmlrpc.XmlRpcClient;
import haizea.formats.xmlrpc.XmlRpcWriter;
import haizea.server.access.Caller;
import haizea.server.access.Revocations;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccessTest {
    private static final String PING = "<methodCall><methodName>test_func</methodName></methodCall>";

    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = new TestServer(folder)
                .start("server.max-connections: 8", "server.request-timeout: 2", "server.host-names: lab.example");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Socket connect(String sent) throws IOException {
        Socket socket = new Socket(server.url().getHost(), server.url().getPort());
        socket.setSoTimeout(20_000);
        socket.getOutputStream().write(sent.getBytes(UTF_8));
        return socket;
    }

    private static String post(String headers, String body) {
        return "POST /RPC2 HTTP/1.1\r\n" + headers + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
    }

    private String exchange(String sent) throws IOException {
        try (Socket socket = connect(sent)) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void onceThereAreTokensUsersChangeOnlyTheirOwnLeases() throws IOException {
        String secret = server.tokens().create(new Caller("ann", false));
        XmlRpcClient ann =
                server.client("Basic " + Base64.getEncoder().encodeToString(("ann:" + secret).getBytes(UTF_8)));
        XmlRpcClient bob = server.client("Bearer " + server.tokens().create(new Caller("bob", false)));
        XmlRpcClient admin = server.client("Bearer " + server.tokens().create(new Caller("root", true)));
        ann.call("create_lease", TestServer.xml(1, "now", "01:00:00").replace("<lease ", "<lease user='bob' "));
        ann.call("create_lease", TestServer.xml(1, "now", "01:00:00"));

        assertThatThrownBy(() -> server.call("get_leases")).hasMessageStartingWith("HTTP 401");
        assertThatThrownBy(() -> server.client("Bearer guess").call("get_leases"))
                .hasMessageStartingWith("HTTP 401");
        assertThatThrownBy(() -> bob.call("cancel_lease", 1)).hasMessage("lease 1 belongs to another user");
        assertThatThrownBy(() -> bob.call("notify_event", 1, 1, 0)).hasMessage("lease 1 belongs to another user");
        assertThat(List.of(ann.call("cancel_lease", 1), admin.call("cancel_lease", 2)))
                .containsOnly(0L);
        assertThat(server.tokens().path()).content().doesNotContain(secret);

        server.tokens().revoke("ann", Revocations.of(server.tokens(), null));
        assertThatThrownBy(() -> ann.call("get_leases")).hasMessageStartingWith("HTTP 401");
        Files.delete(server.tokens().path());
        assertThatThrownBy(() -> server.call("get_leases")).hasMessageStartingWith("HTTP 401");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:1, , 200", "[::1]:1, , 200", "LAB.example, http://lab.example, 200", "other.example, , 403",
        "localhost.other.example, , 403", "localhost:1, http://other.example, 403",
                "localhost:1, http://localhost:2, 403", "localhost, null, 403"
    })
    void whatAWebPageCouldForgeIsRefused(String host, String origin, int status) throws IOException {
        String headers = "Connection: close\r\nHost: " + host + (origin == null ? "" : "\r\nOrigin: " + origin);

        assertThat(exchange(post(headers, PING))).startsWith("HTTP/1.1 " + status);
    }

    @ParameterizedTest
    @CsvSource({
        "HTTP/1.1, Forwarded: for=192.0.2.1", "HTTP/1.1, X-Forwarded-For: ::1", "HTTP/1.1, x-forwarded-proto: http",
        "HTTP/1.1, X-Real-IP: 192.0.2.1", "HTTP/1.1, Via: 1.1 proxy", "HTTP/1.0, Host: localhost"
    })
    void aRequestThroughAProxyNeedsAToken(String version, String header) throws IOException {
        String headers = "Connection: close\r\n" + header;

        assertThat(exchange(post(headers, PING).replace("HTTP/1.1", version)))
                .startsWith(version + " 401")
                .contains("haizea-token create");
        String token = "\r\nAuthorization: Bearer " + server.tokens().create(new Caller("ann", false));
        assertThat(exchange(post(headers + token, PING).replace("HTTP/1.1", version)))
                .startsWith(version + " 200");
    }

    @Test
    void aPasswordThatABrowserMayHaveAddedIsRefusedFromAnotherSite() throws IOException {
        String secret = server.tokens().create(new Caller("ann", false));
        String basic = "Basic " + Base64.getEncoder().encodeToString(("ann:" + secret).getBytes(UTF_8));
        String headers = "Connection: close\r\nHost: localhost\r\nOrigin: https://other.example\r\nAuthorization: ";

        assertThat(exchange(post(headers + basic, PING))).startsWith("HTTP/1.1 403");
        assertThat(exchange(post(headers + "Bearer " + secret, PING))).startsWith("HTTP/1.1 200");
        // A browser asks first whether another site's page may send that header.
        assertThat(exchange("OPTIONS /RPC2 HTTP/1.1\r\nOrigin: https://other.example\r\n\r\n"))
                .startsWith("HTTP/1.1 401")
                .doesNotContainIgnoringCase("access-control");
    }

    @Test
    void theStoreRemembersThatThereWereTokens() throws IOException {
        server.tokens().create(new Caller("ann", false));
        assertThatThrownBy(() -> server.call("get_leases")).hasMessageStartingWith("HTTP 401");
        Files.delete(server.tokens().path());
        Files.delete(Path.of(server.tokens().path() + ".lock"));

        server.start();

        assertThatThrownBy(() -> server.call("get_leases")).hasMessageStartingWith("HTTP 401");
        assertThat(server.log.toString()).contains("is gone, so every request is refused");
        assertThat(server.client("Bearer " + server.tokens().create(new Caller("ann", false)))
                        .call("test_func"))
                .isEqualTo(0L);
    }

    @Test
    void aTokenThatTheServerNeverSawCountsAlsoWithoutAStore() throws IOException {
        server.start("general.persistence-file: none");
        server.tokens().create(new Caller("ann", false));
        Files.delete(server.tokens().path());

        assertThatThrownBy(() -> server.call("get_leases")).hasMessageStartingWith("HTTP 401");
        server.start("general.persistence-file: none");
        assertThatThrownBy(() -> server.call("get_leases")).hasMessageStartingWith("HTTP 401");
    }

    @Test
    void anAddressThatOthersCanReachNeedsTls() {
        assertThatThrownBy(() -> server.start("server.bind: 0.0.0.0")).hasMessageContaining("so TLS is needed");
    }

    @Test
    void aBodyOverTheLimitIsRefusedBeforeItIsSent() throws IOException {
        try (Socket socket = connect("POST / HTTP/1.1\r\nContent-Length: 900000000\r\n\r\n")) {
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 413");
        }
        assertThatThrownBy(() -> server.call("create_lease", "x".repeat(2_000_000)))
                .hasMessageContaining("262144 bytes at most");
        assertThat(exchange("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                        + ("ffff\r\n" + "x".repeat(0xffff) + "\r\n").repeat(5) + "0\r\n\r\n"))
                .startsWith("HTTP/1.1 413");
    }

    @Test
    void requestsSentTogetherAreAnsweredInOrderAndOldHttpWorks() throws IOException {
        String create = new String(
                XmlRpcWriter.call(new Call("create_lease", List.of(TestServer.xml(1, "", "01:00:00")))), UTF_8);

        assertThat(exchange(post("Host: localhost", create) + post("Connection: close", PING)))
                .containsSubsequence("<int>1</int>", "<int>0</int>");
        assertThat(exchange(post("Host: localhost", PING).replace("HTTP/1.1", "HTTP/1.0")))
                .startsWith("HTTP/1.0 200")
                .contains("<int>0</int>");
        assertThat(exchange("nonsense\r\n\r\n")).contains(" 400 ");
    }

    @Test
    void slowClientsAreDroppedAndKeepNobodyOut() throws IOException {
        List<Socket> slow = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            slow.add(connect("POST /RPC2 HTTP/1.1\r\nContent-Length: 100\r\n\r\n<"));
        }

        assertThat(server.call("test_func")).isEqualTo(0L);
        assertThat(slow.get(29).getInputStream().read()).isEqualTo(-1);
        for (Socket socket : slow) {
            socket.close();
        }
    }

    @Test
    void aRequestMayComeInPieces() throws IOException, InterruptedException {
        try (Socket socket = connect("")) {
            socket.setTcpNoDelay(true);
            for (byte piece : post("Connection: close", PING).getBytes(UTF_8)) {
                socket.getOutputStream().write(piece);
                Thread.sleep(1);
            }

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("<int>0</int>");
        }
    }

    @Test
    void aClientThatHasStoppedSendingStillGetsItsAnswer() throws IOException {
        byte[] create = XmlRpcWriter.call(new Call("create_lease", List.of(TestServer.xml(1, "", "01:00:00"))));
        try (Socket socket = connect(post("Host: localhost", new String(create, UTF_8)))) {
            socket.shutdownOutput();

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("<int>1</int>");
        }
    }
}
