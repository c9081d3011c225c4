package haizea.it.opennebula;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import haizea.formats.xmlrpc.Call;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.XmlRpcReader;
import haizea.formats.xmlrpc.XmlRpcWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Answers over HTTP as oned was seen to, from a {@link Cloud}. */
final class StandInOned implements AutoCloseable {
    static final String SECRET = "s3cr3t-word";

    final Cloud cloud = new Cloud();
    volatile boolean isDown;
    private final HttpServer http;

    StandInOned() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/RPC2", this::answer);
        http.start();
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort() + "/RPC2";
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (isDown) {
                return;
            }
            Call call = XmlRpcReader.call(exchange.getRequestBody());
            byte[] body;
            try {
                if (!String.valueOf(call.parameters().get(0)).endsWith(":" + SECRET)) {
                    throw new Cloud.No(
                            256,
                            "User couldn't be authenticated: "
                                    + call.parameters().get(0));
                }
                body = XmlRpcWriter.response(List.of(true, dispatch(call), 0));
            } catch (Cloud.No no) {
                body = XmlRpcWriter.response(
                        List.of(false, "[" + call.method() + "] " + no.getMessage(), no.code, -1, 1L << 40));
            } catch (Fault fault) {
                body = XmlRpcWriter.fault(fault);
            }
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Object dispatch(Call call) {
        List<Object> given = call.parameters();
        IntUnaryOperator number = index -> ((Long) given.get(index)).intValue();
        synchronized (cloud) {
            cloud.catchUp();
            return switch (call.method()) {
                case "one.system.version" -> "7.4.0";
                case "one.user.info" ->
                    "<USER><GID>" + (given.get(0).toString().startsWith("oneadmin:") ? 0 : 1) + "</GID></USER>";
                case "one.hostpool.info" ->
                    all(
                            "HOST_POOL",
                            cloud.hosts.descendingMap().values().stream().map(this::xml));
                case "one.vm.info" -> xml(cloud.vm(number.applyAsInt(1)));
                case "one.vmpool.infoextended" ->
                    all(
                            "VM_POOL",
                            cloud.vms.descendingMap().values().stream()
                                    .filter(vm -> vm.state != Cloud.State.DONE)
                                    .skip(number.applyAsInt(2))
                                    .limit(-number.applyAsInt(3))
                                    .map(this::xml));
                case "one.vmpool.monitoring" ->
                    all(
                            "MONITORING_DATA",
                            cloud.vms.values().stream()
                                    .filter(vm -> vm.state == Cloud.State.RUNNING)
                                    .map(vm -> "<MONITORING><ID>" + vm.id + "</ID>" + leaf("CPU", vm.load)
                                            + "</MONITORING>"));
                case "one.vm.deploy" ->
                    cloud.deploy(number.applyAsInt(1), number.applyAsInt(2), (Boolean) given.get(3));
                case "one.vm.migrate" -> cloud.migrate(number.applyAsInt(1), number.applyAsInt(2));
                case "one.vm.action" -> cloud.act((String) given.get(1), number.applyAsInt(2));
                case "one.vm.recover" -> cloud.recover(number.applyAsInt(1), number.applyAsInt(2));
                case "one.vm.update" ->
                    cloud.update(number.applyAsInt(1), (String) given.get(2), number.applyAsInt(3) == 1);
                default -> throw new Fault(-506, "Method '" + call.method() + "' not defined");
            };
        }
    }

    private static String all(String tag, Stream<String> items) {
        return items.collect(Collectors.joining("", "<" + tag + ">", "</" + tag + ">"));
    }

    private static String leaf(String tag, Object value) {
        return "<" + tag + ">" + StringEscapeUtils.escapeXml10(String.valueOf(value)) + "</" + tag + ">";
    }

    private String xml(Cloud.Host host) {
        List<Cloud.Vm> charged = cloud.chargedTo(host.id);
        return "<HOST>" + leaf("ID", host.id) + leaf("NAME", "node" + host.id) + leaf("STATE", host.state)
                + leaf("CLUSTER_ID", host.cluster)
                + "<HOST_SHARE>" + leaf("MEM_USAGE", 1024L * Cloud.MEMORY * charged.size())
                + leaf("CPU_USAGE", charged.stream().mapToInt(vm -> vm.cpu).sum())
                + leaf("MAX_MEM", 4194304) + leaf("MAX_CPU", Cloud.HOST_CPU) + "</HOST_SHARE>"
                + all("VMS", charged.stream().map(vm -> leaf("ID", vm.id)))
                + "<TEMPLATE><HYPERVISOR><![CDATA[kvm]]></HYPERVISOR></TEMPLATE><MONITORING/></HOST>";
    }

    private String xml(Cloud.Vm vm) {
        Stream<String> user = vm.template.entrySet().stream()
                .map(attribute -> attribute.getValue().containsKey("")
                        ? leaf(attribute.getKey(), attribute.getValue().get(""))
                        : all(
                                attribute.getKey(),
                                attribute.getValue().entrySet().stream()
                                        .map(value -> leaf(value.getKey(), value.getValue()))));
        return "<VM>" + leaf("ID", vm.id) + leaf("UID", vm.owner) + leaf("UNAME", "user" + vm.owner)
                + leaf("STATE", vm.state.number) + leaf("LCM_STATE", vm.state.lcm) + leaf("STIME", vm.createdAt)
                + "<MONITORING></MONITORING><TEMPLATE>" + leaf("AUTOMATIC_REQUIREMENTS", vm.automatic)
                + leaf("CPU", vm.cpu / 100.0) + leaf("MEMORY", Cloud.MEMORY) + vm.padding + "</TEMPLATE>"
                + all("USER_TEMPLATE", user)
                + all(
                        "HISTORY_RECORDS",
                        Stream.of("<HISTORY>" + leaf("SEQ", vm.stays - 1) + leaf("HID", vm.host) + "</HISTORY>")
                                .filter(record -> vm.host >= 0))
                + "</VM>";
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
