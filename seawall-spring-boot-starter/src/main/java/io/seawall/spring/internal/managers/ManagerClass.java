package io.seawall.spring.internal.managers;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What a subclass of {@link RedisCacheManager} changes. */
record ManagerClass(Class<?> type) {
    private static final Set<String> FACTORIES = Set.of("createRedisCache", "getMissingCache");

    boolean overridesGetCache() {
        return overriders().findAny().isPresent();
    }

    /** Returns whether its {@code getCache} may return a cache that Spring's has not, and so keeps it where it likes. */
    boolean keepsItsOwnCaches() {
        return overriders().anyMatch(ManagerClass::bypassesSpring);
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

    /** In doubt it does not, as nearly none does. */
    private static boolean bypassesSpring(Class<?> overrider) {
        Map<String, Set<String>> calls;
        try (InputStream code = overrider.getResourceAsStream(ClassUtils.getClassFileName(overrider))) {
            calls = callsIn(new ClassReader(code));
        } catch (IOException | RuntimeException unreadable) {
            return false;
        }
        Set<String> reached = new HashSet<>();
        Deque<String> next = new ArrayDeque<>(List.of("getCache"));
        while (!next.isEmpty()) {
            calls.getOrDefault(next.remove(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(next::add);
        }
        return !reached.contains("super.getCache")
                || FACTORIES.stream().anyMatch(name -> reached.contains(name) || reached.contains("super." + name));
    }

    /** Returns the names of the methods that each method of a class calls, or makes a lambda of. */
    private static Map<String, Set<String>> callsIn(ClassReader code) {
        Map<String, Set<String>> calls = new HashMap<>();
        ClassVisitor methods = new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                Set<String> called = calls.computeIfAbsent(method, absent -> new HashSet<>());
                return new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
                    @Override
                    public void visitMethodInsn(
                            int opcode, String owner, String name, String type, boolean onInterface) {
                        boolean inherited = opcode == Opcodes.INVOKESPECIAL && !owner.equals(code.getClassName());
                        called.add(inherited ? "super." + name : name);
                    }

                    @Override
                    public void visitInvokeDynamicInsn(String name, String type, Handle linker, Object... arguments) {
                        for (Object argument : arguments) {
                            if (argument instanceof Handle lambda) {
                                called.add(lambda.getName());
                            }
                        }
                    }
                };
            }
        };
        code.accept(methods, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        return calls;
    }
}
