package io.seawall.spring.internal.annotations;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/**
 * Looks in a method's bytecode for a read of its caller's context, such as the user or the tenant. It follows calls
 * within the application's packages, but not through an interface, so finding nothing proves nothing.
 */
final class ContextReads {
    private static final int MAX_METHODS = 200;
    private static final Pattern CONTEXT = Pattern.compile(".*(ThreadLocal|ContextHolder|/ScopedValue|/ContextView)"
            + "|jakarta/servlet/.*|org/springframework/web/context/request/.*|org/apache/shiro/.*|cn/dev33/satoken/.*");

    private final Class<?> target;
    private final String applicationPackage;
    private final Set<Call> seen = new HashSet<>();
    private final Deque<Call> unread = new ArrayDeque<>();
    private @Nullable String found;

    private record Call(String owner, String name, String descriptor) {}

    private ContextReads(Class<?> target) {
        this.target = target;
        this.applicationPackage = applicationPackageOf(Type.getInternalName(target));
    }

    /** Returns the name of the class through which the method reads a context, if it finds one. */
    static @Nullable String in(Method method, Class<?> target) {
        ContextReads search = new ContextReads(target);
        search.note(new Call(
                Type.getInternalName(method.getDeclaringClass()), method.getName(), Type.getMethodDescriptor(method)));
        while (search.found == null && !search.unread.isEmpty()) {
            search.read(search.unread.remove());
        }
        return search.found;
    }

    private void note(Call call) {
        if (CONTEXT.matcher(call.owner).matches()) {
            found = call.owner.replace('/', '.');
        } else if ((seen.isEmpty() || applicationPackageOf(call.owner).equals(applicationPackage))
                && seen.size() < MAX_METHODS
                && seen.add(call)) {
            unread.add(call);
        }
    }

    private void read(Call call) {
        try (InputStream bytes = target.getResourceAsStream("/" + call.owner + ".class")) {
            if (bytes == null) {
                return;
            }
            ClassReader reader = new ClassReader(bytes);
            Finder finder = new Finder(call);
            reader.accept(finder, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            if (!finder.declared && reader.getSuperName() != null) {
                note(new Call(reader.getSuperName(), call.name, call.descriptor));
            }
        } catch (IOException | IllegalArgumentException unreadable) {
            found = call.owner.replace('/', '.') + " (its code cannot be read)";
        }
    }

    /** Returns {@code com/shop} for {@code com/shop/web/Pages}. */
    private static String applicationPackageOf(String className) {
        int second = className.indexOf('/', className.indexOf('/') + 1);
        return className.substring(0, Math.max(0, second >= 0 ? second : className.indexOf('/')));
    }

    /** Notes the calls and lambdas in one method. */
    private final class Finder extends ClassVisitor {
        private final Call wanted;
        boolean declared;

        Finder(Call wanted) {
            super(SpringAsmInfo.ASM_VERSION);
            this.wanted = wanted;
        }

        @Override
        public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            if (!name.equals(wanted.name) || !descriptor.equals(wanted.descriptor)) {
                return null;
            }
            declared = true;
            return new MethodVisitor(api) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String called, String type, boolean isInterface) {
                    note(new Call(owner, called, type));
                }

                @Override
                public void visitInvokeDynamicInsn(String called, String type, Handle bootstrap, Object... arguments) {
                    for (Object argument : arguments) {
                        if (argument instanceof Handle lambda) {
                            note(new Call(lambda.getOwner(), lambda.getName(), lambda.getDesc()));
                        }
                    }
                }
            };
        }
    }
}
