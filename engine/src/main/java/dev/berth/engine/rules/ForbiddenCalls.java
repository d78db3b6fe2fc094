package dev.berth.engine.rules;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Finds calls that would make a rule depend on, or change, anything but its facts. It reads byte
 * code, so imports and aliases hide nothing. It guards against accidents and is no sandbox.
 */
final class ForbiddenCalls extends MethodVisitor {
  static final String COMPLAINT = "rules may not use ";

  /** A pattern over {@code package/Class.member(arguments)}; the first that matches decides. */
  private record Kind(Pattern calls, String what) {
    Kind(String calls, String what) {
      this(Pattern.compile(calls), what);
    }
  }

  private static final String ALLOWED = "";
  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              "berthrules/|\\[|dev/berth/engine/(model|verdict|needs|rules/Data\\.)|org/drools/|org/kie/api/(runtime/rule|definition)/",
              ALLOWED),
          new Kind(
              "java/lang/System\\.(arraycopy|lineSeparator|err)|java/io/PrintStream\\.print|java/lang/Class\\.(getName|getSimpleName|isInstance|cast|desiredAssertionStatus)\\(",
              ALLOWED),
          new Kind(
              "java/lang/System\\.out",
              "standard output, where the plan goes; print to System.err"),
          new Kind(
              "java/lang/System\\.(currentTimeMillis|nanoTime)|java/time/(\\w+\\.now\\(|Clock|InstantSource)|java/util/(Date\\.<init>\\(\\)|(Gregorian)?Calendar|Timer)",
              "the clock"),
          new Kind(
              "java/lang/(Strict)?Math\\.random|java/util/(\\w*Random|random/|UUID\\.random|Collections\\.shuffle|concurrent/ThreadLocalRandom)|java/security/SecureRandom",
              "random numbers"),
          new Kind(
              "javax?/(net|rmi|sql|naming)/|java/nio/channels/\\w*(Socket|Datagram)",
              "the network"),
          new Kind(
              "java/(io|nio/file|nio/channels)/|java/util/(zip/|jar/|prefs/|logging/|ResourceBundle|Formatter\\.<init>\\(Ljava/lang/String)",
              "files"),
          new Kind("java/lang/(Runtime\\.|Process|System\\.(exit|load))", "processes"),
          new Kind(
              "java/lang/(System\\.|Integer\\.getInteger|Long\\.getLong|Boolean\\.getBoolean)",
              "the environment"),
          new Kind(
              "java/lang/(Thread|Object\\.wait)|java/util/concurrent/(?!atomic/|Concurrent)|java/util/[\\w/]+\\.parallel",
              "threads"),
          new Kind(
              "java/lang/(reflect/|invoke/|Class\\.|ClassLoader|Module|StackWalker)|java/util/ServiceLoader",
              "reflection"),
          new Kind("java/(lang/\\w+\\.|util/|math/|time/|text/|nio/charset/)", ALLOWED));

  private final Set<String> found = new TreeSet<>();

  private ForbiddenCalls() {
    super(Opcodes.ASM9);
  }

  /** One complaint for each kind of thing that a class touches. */
  static Set<String> in(byte[] code) {
    ForbiddenCalls calls = new ForbiddenCalls();
    new ClassReader(code)
        .accept(
            new ClassVisitor(Opcodes.ASM9) {
              @Override
              public MethodVisitor visitMethod(
                  int access,
                  String name,
                  String descriptor,
                  @Nullable String signature,
                  String @Nullable [] exceptions) {
                return calls;
              }
            },
            ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return calls.found;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    judge(owner, name, descriptor);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    judge(owner, name, descriptor);
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    for (Object argument : arguments) {
      if (argument instanceof Handle method) {
        judge(method.getOwner(), method.getName(), method.getDesc());
      }
    }
  }

  private void judge(String owner, String member, String descriptor) {
    String call = owner + "." + member + descriptor;
    String what =
        KINDS.stream()
            .filter(kind -> kind.calls().matcher(call).lookingAt())
            .map(Kind::what)
            .findFirst()
            .orElse("code outside Berth's facts and Java's basic library");
    if (!what.equals(ALLOWED)
        && found.stream().noneMatch(each -> each.startsWith(COMPLAINT + what))) {
      String type = owner.substring(owner.lastIndexOf('/') + 1);
      String used = member.equals("<init>") ? "new " + type : type + "." + member;
      found.add(COMPLAINT + what + " (" + used + ")");
    }
  }
}
