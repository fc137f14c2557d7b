package io.seawall.spring.internal.managers;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What a subclass of {@link RedisCacheManager} changes. */
record ManagerClass(Class<?> type) {

    boolean overridesGetCache() {
        return overriders().findAny().isPresent();
    }

    /** Returns whether its {@code getCache} never calls Spring's, and so keeps its caches where it likes. */
    boolean keepsItsOwnCaches() {
        return overriders().anyMatch(each -> !callsSuper(each));
    }

    /** Returns whether a proxy would see every use: it has no method of its own that could reach a cache. */
    boolean canBeProxied() {
        return !Modifier.isFinal(type.getModifiers())
                && subclasses()
                        .flatMap(each -> Stream.of(each.getDeclaredMethods()))
                        .filter(method -> !method.isSynthetic() && !Modifier.isStatic(method.getModifiers()))
                        .allMatch(method -> Modifier.isPrivate(method.getModifiers())
                                ? method.getAnnotations().length == 0
                                : !Modifier.isFinal(method.getModifiers()) && isOverride(method));
    }

    private Stream<Class<?>> subclasses() {
        return Stream.<Class<?>>iterate(type, each -> each != RedisCacheManager.class, Class::getSuperclass);
    }

    private Stream<Class<?>> overriders() {
        return subclasses()
                .filter(each ->
                        ClassUtils.getMethod(each, "getCache", String.class).getDeclaringClass() == each);
    }

    private static boolean isOverride(Method method) {
        return ReflectionUtils.findMethod(RedisCacheManager.class, method.getName(), method.getParameterTypes())
                != null;
    }

    /** In doubt it does, as nearly all do. */
    private static boolean callsSuper(Class<?> overrider) {
        AtomicBoolean found = new AtomicBoolean();
        MethodVisitor calls = new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
                if (opcode == Opcodes.INVOKESPECIAL && name.equals("getCache")) {
                    found.set(true);
                }
            }
        };
        ClassVisitor methods = new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return calls;
            }
        };
        try (InputStream code = overrider.getResourceAsStream(ClassUtils.getClassFileName(overrider))) {
            new ClassReader(code).accept(methods, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            return found.get();
        } catch (IOException | RuntimeException unreadable) {
            return true;
        }
    }
}
