package haizea.server.http;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection. It reads a request, answers it, and only then reads on; each wait for the client has a deadline. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close ends in channelInactive.
final class HttpConnectionHandler extends SimpleChannelInboundHandler<HttpObject> {
    static final int MAX_BODY_BYTES = 262_144;

    private final Router router;
    private final LocalPeer peer;

    private final Connections connections;
    private final long timeoutSeconds;
    private final Consumer<Throwable> defects;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    /** What a client sent before it had the last answer. Reading pauses while there is any. */
    private final Queue<HttpObject> early = new ArrayDeque<>();

    private @Nullable Future<?> deadline;
    private Router.@Nullable Route route;
    private Reply.@Nullable Parts unsent;
    private HttpVersion version = HttpVersion.HTTP_1_1;
    private String uri = "";
    private boolean keepAlive;

    private boolean answering;
    private boolean discarding;
    private boolean inputEnded;

    HttpConnectionHandler(
            Router router, LocalPeer peer, Connections connections, long timeoutSeconds, Consumer<Throwable> defects) {
        this.router = router;
        this.peer = peer;
        this.connections = connections;
        this.timeoutSeconds = timeoutSeconds;
        this.defects = defects;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        if (connections.admit(context.channel())) {
            waitForClient(context);
        } else {
            send(
                    context,
                    Reply.error(
                            HttpResponseStatus.SERVICE_UNAVAILABLE, "the server has all the connections it allows"));
            context.close();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        connections.closed(context.channel());
        early.forEach(ReferenceCountUtil::release);
        early.clear();
        closeUnsent();
        cancelDeadline();
    }

    /** A client that has stopped sending may still be waiting for its answer. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            if (!answering) {
                context.close();
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException) && !(cause instanceof DecoderException)) {
            defects.accept(cause);
        }
        context.close();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (answering) {
            early.add(ReferenceCountUtil.retain(message));
            context.channel().config().setAutoRead(false);
            return;
        }
        try {
            if (!discarding) {
                take(context, message);
            }
        } catch (Router.Rejection rejection) {
            // The rest is read and dropped for a while: closing on unread bytes would cost the client our answer.
            discarding = true;
            keepAlive = false;
            send(context, router.explain(uri, rejection));
        }
        if (discarding && message instanceof LastHttpContent) {
            context.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        }
    }

    private void take(ChannelHandlerContext context, HttpObject message) throws Router.Rejection {
        if (message instanceof HttpRequest request) {
            uri = request.uri();
        }
        if (message.decoderResult().isFailure()) {
            throw new Router.Rejection(HttpResponseStatus.BAD_REQUEST, "malformed or oversized HTTP");
        }
        if (message instanceof HttpRequest request) {
            version = request.protocolVersion();
            keepAlive = version.equals(HttpVersion.HTTP_1_1) && HttpUtil.isKeepAlive(request);
            route = router.route(request, peer);
            checkSize(HttpUtil.getContentLength(request, 0L));
            if (HttpUtil.is100ContinueExpected(request)) {
                context.writeAndFlush(new DefaultFullHttpResponse(version, HttpResponseStatus.CONTINUE));
            }
        }
        if (message instanceof HttpContent content) {
            checkSize((long) body.size() + content.content().readableBytes());
            body.writeBytes(ByteBufUtil.getBytes(content.content()));
        }
        if (message instanceof LastHttpContent) {
            answer(context);
        }
    }

    private static void checkSize(long bytes) throws Router.Rejection {
        if (bytes > MAX_BODY_BYTES) {
            throw new Router.Rejection(
                    HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                    "a request may have " + MAX_BODY_BYTES + " bytes at most");
        }
    }

    private void answer(ChannelHandlerContext context) {
        answering = true;
        cancelDeadline();
        connections.workingFor(context.channel());
        byte[] request = body.toByteArray();
        body.reset();
        requireNonNull(route)
                .answer(request)
                .thenAcceptAsync(reply -> send(context, reply), context.executor())
                .exceptionally(failure -> {
                    exceptionCaught(context, failure);
                    return null;
                });
    }

    private void send(ChannelHandlerContext context, Reply reply) {
        unsent = reply.rest();
        HttpResponse head = new DefaultHttpResponse(version, HttpResponseStatus.valueOf(reply.status()));
        reply.headers().forEach(head.headers()::set);
        head.headers().set("x-content-type-options", "nosniff");
        if (head.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            head.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Bearer realm=\"haizea\"");
        }
        HttpUtil.setKeepAlive(head, keepAlive);
        if (unsent != null) {
            HttpUtil.setTransferEncodingChunked(head, version.equals(HttpVersion.HTTP_1_1));
        } else {
            HttpUtil.setContentLength(head, reply.first().length);
        }
        context.write(head);
        sendPart(context, reply.first());
    }

    private void sendPart(ChannelHandlerContext context, byte[] part) {
        Reply.Parts rest = unsent;
        waitForClient(context);
        ByteBuf bytes = Unpooled.wrappedBuffer(part);
        context.writeAndFlush(rest != null ? new DefaultHttpContent(bytes) : new DefaultLastHttpContent(bytes))
                .addListener(written -> {
                    if (!written.isSuccess() || (rest == null && !keepAlive && !discarding)) {
                        closeUnsent();
                        context.close();
                    } else if (rest != null) {
                        // After other connections have had their turn.
                        context.executor().schedule(() -> sendNext(context), 0, TimeUnit.SECONDS);
                    } else if (answering) {
                        readOn(context);
                    }
                });
    }

    private void sendNext(ChannelHandlerContext context) {
        if (unsent == null) {
            return;
        }
        cancelDeadline();
        unsent.next()
                .whenCompleteAsync(
                        (part, failure) -> {
                            if (failure != null || unsent == null) {
                                context.close();
                                return;
                            }
                            if (part.length == 0) {
                                closeUnsent();
                            }
                            sendPart(context, part);
                        },
                        context.executor());
    }

    private void closeUnsent() {
        if (unsent != null) {
            unsent.close();
            unsent = null;
        }
    }

    private void readOn(ChannelHandlerContext context) {
        answering = false;
        while (!answering && !early.isEmpty()) {
            HttpObject message = early.remove();
            channelRead0(context, message);
            ReferenceCountUtil.release(message);
        }
        if (inputEnded && !answering) {
            context.close();
        } else if (!inputEnded) {
            context.channel().config().setAutoRead(early.isEmpty());
        }
    }

    private void waitForClient(ChannelHandlerContext context) {
        cancelDeadline();
        connections.waitingFor(context.channel());
        deadline = context.executor().schedule(() -> context.close(), timeoutSeconds, TimeUnit.SECONDS);
    }

    private void cancelDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
        }
    }
}
