"""True relations, each valid wherever both of its sides are defined, whatever fills its holes.

Holes: E, F, G are any scalars, and U, V positive ones. Y, Z are scalars in x. f(i), g(i), h(i, j)
are terms in their indices, and pos(i) is a positive one. phi(x) is smooth everywhere. vec, vec2 are
vectors, and mat, mat2 square matrices. Other names are variables: see `worlds.ASSUMED`.
`slope(Y)` is the derivative of Y by x, written out. `S1(...)` sums over i from 1 to N.
"""

from soundness.trees import read


def _table(text):
    text = text.replace("S1(", "sum(i, 1, N, ").replace("S2(", "sum(j, 1, N, ")
    text = text.replace("P1(", "prod(i, 1, N, ")
    return [read(law) for line in text.strip().splitlines() for law in line.split(";")]


SCALARS = _table("""
E*(F + G) == E*F + E*G; (E + F)**2 == E**2 + 2*E*F + F**2; (E - F)*(E + F) == E**2 - F**2
E/F + G == (E + F*G)/F; 1/E - 1/F == (F - E)/(E*F); E/(F/G) == E*G/F; E*F/(E*G) == F/G
log(E*F) == log(E) + log(F); log(E/F) == log(E) - log(F); log(E**2) == 2*log(abs(E))
log(E*F) == log(abs(E)) + log(abs(F)); log(U**E) == E*log(U); log(sqrt(E)) == log(E)/2
log(exp(E)) == E; exp(log(E)) == E; exp(E + F) == exp(E)*exp(F); exp(E)**F == exp(E*F)
log(exp(E) + exp(F)) == E + log(1 + exp(F - E)); U**E == exp(E*log(U)); log(1/E) == -log(E)
sqrt(E**2) == abs(E); sqrt(E)**2 == E; sqrt(E*F) == sqrt(E)*sqrt(F); sqrt(U**2*E) == U*sqrt(E)
sqrt(E/F) == sqrt(abs(E))/sqrt(abs(F)); sqrt(E**2*F) == abs(E)*sqrt(F); E/sqrt(E) == sqrt(E)
cbrt(E**3) == E; cbrt(-E) == -cbrt(E); (E**2)**(1/2) == abs(E); (E**2)**(3/2) == abs(E)**3
(U**E)**F == U**(E*F); U**E*U**F == U**(E + F); (U*V)**E == U**E*V**E; E**(-2) == 1/E**2
(E**2)**F == abs(E)**(2*F); (E**4)**(1/4) == abs(E); E**x*E**y == E**(x + y); sqrt(E**4) == E**2
1/(sqrt(U) + sqrt(V)) == (sqrt(U) - sqrt(V))/(U - V); sqrt(U**2) == U; abs(U*E) == U*abs(E)
abs(E*F) == abs(E)*abs(F); abs(E) == E*sign(E); abs(E - F) == abs(F - E); E/abs(E) == sign(E)
sign(E*F) == sign(E)*sign(F); abs(E) == max(E, -E); abs(E)**2 == E**2; sign(E)**3 == sign(E)
max(E, F) + min(E, F) == E + F; max(E, F) == (E + F + abs(E - F))/2; -max(E, F) == min(-E, -F)
U*max(E, F) == max(U*E, U*F); max(E, 0) - max(-E, 0) == E; max(E + G, F + G) == max(E, F) + G
max(E, F) == cases(E > F, E, F); abs(E) == cases(E < 0, -E, E); sign(E)**2 == cases(E == 0, 0, 1)
cases(E > 0, F, G) == cases(E <= 0, G, F); E*cases(x >= y, F, G) == cases(x >= y, E*F, E*G)
sin(E)**2 + cos(E)**2 == 1; sin(E + F) == sin(E)*cos(F) + cos(E)*sin(F); cos(-E) == cos(E)
cos(2*E) == 1 - 2*sin(E)**2; tan(E) == sin(E)/cos(E); sin(E + pi/2) == cos(E)
sqrt(1 - sin(E)**2) == abs(cos(E)); tan(arctan(E)) == E; cos(arcsin(E)) == sqrt(1 - E**2)
arctan(U) + arctan(1/U) == pi/2; sin(arcsin(E)) == E; sin(pi - E) == sin(E); erf(-E) == -erf(E)
cosh(E)**2 - sinh(E)**2 == 1; tanh(E) == 2*sigma(2*E) - 1; sinh(E) == (exp(E) - exp(-E))/2
1 - sigma(E) == sigma(-E); log(sigma(E)/(1 - sigma(E))) == E; log(sigma(E)) == -log(1 + exp(-E))
t**2*E == t*E; U**t*V**(1 - t) == t*U + (1 - t)*V; cases(t == 1, E, F) == t*E + (1 - t)*F
log(r**t*(1 - r)**(1 - t)) == t*log(r) + (1 - t)*log(1 - r)
sigma((2*t - 1)*x) == sigma(x)**t*sigma(-x)**(1 - t)
Gamma(p + 1) == p*Gamma(p); floor(x + 1) == floor(x) + 1; abs(log(r)) == -log(r)
""")

INEQUALITIES = _table("""
E**2 + F**2 >= 2*E*F; E**2 >= 0; abs(E + F) <= abs(E) + abs(F); abs(E) >= E; max(E, F) >= E
exp(E) >= 1 + E; log(E) <= E - 1; log(U) >= 1 - 1/U; exp(E) > 0; log(1 + exp(E)) > E
sqrt(U*V) <= (U + V)/2; U + 1/U >= 2; sqrt(E + F) <= sqrt(E) + sqrt(F); U/(U + V) < 1
sigma(E) < 1; sigma(E)*(1 - sigma(E)) <= 1/4; sin(E) <= 1; cosh(E) >= 1; tanh(E) < 1
r**2 < r; r*(1 - r) <= 1/4; log(r) < 0; r**p < 1; E + U > E; E + U != E; t*U <= U; floor(x) <= x
log(r*U + (1 - r)*V) >= r*log(U) + (1 - r)*log(V); exp((E + F)/2) <= (exp(E) + exp(F))/2
1/(U + V) < 1/U; min(E, F) <= (E + F)/2; log(U + V) > log(U); abs(sin(E)) <= abs(E)
S1(f(i)**2) >= 0; S1(pos(i)) > 0; P1(pos(i)) > 0; S1(pos(i)) >= pos(k); S1(tau[i]) <= N
S1(f(i)*g(i))**2 <= S1(f(i)**2)*S1(g(i)**2); abs(S1(f(i))) <= S1(abs(f(i))); s[k] <= 1
S1(s[i]*log(s[i]/m[i])) >= 0; -S1(s[i]*log(s[i])) <= log(N); S1(f(i))**2 <= N*S1(f(i)**2)
log(S1(s[i]*pos(i))) >= S1(s[i]*log(pos(i))); S1(s[i]*f(i))**2 <= S1(s[i]*f(i)**2)
exp(S1(s[i]*f(i))) <= S1(s[i]*exp(f(i))); largest(i, 1, N, f(i)) >= f(k); S1(s[i]**2) <= 1
S1(f(i)) <= N*largest(i, 1, N, f(i)); log(S1(exp(f(i)))) >= f(k); sum(i, 2, N, pos(i)) >= 0
sum(i, 1, N, pos(i), i != k) >= 0; S1(log(pos(i))) <= S1(pos(i) - 1); P1(s[i]) <= 1
T(vec)*vec >= 0; T(vec)*P*vec >= 0; det(P) > 0; tr(P) > 0; tr(T(mat)*mat) >= 0; P[k, k] > 0
T(vec)*vec2 <= norm(vec)*norm(vec2); norm(vec + vec2) <= norm(vec) + norm(vec2)
T(vec)*inv(P)*vec >= 0; T(u)*T(X)*X*u >= 0; det(T(mat)*mat) >= 0
""")

SUMS = _table("""
S1(f(i) + g(i)) == S1(f(i)) + S1(g(i)); S1(E*f(i)) == E*S1(f(i)); S1(f(i) + E) == S1(f(i)) + N*E
S1(f(i)) == S2(f(j)); S1(f(i)) == sum(i, 0, N - 1, f(i + 1)); S1(f(i)) == S1(f(N + 1 - i))
S1(f(i)) == f(1) + sum(i, 2, N, f(i)); sum(i, 1, N + 1, f(i)) == S1(f(i)) + f(N + 1)
S1(f(i + 1) - f(i)) == f(N + 1) - f(1); S1(f(i)) == sum(i, 1, k, f(i)) + sum(i, k + 1, N, f(i))
S1(sum(j, 1, M, h(i, j))) == sum(j, 1, M, S1(h(i, j))); S1(S2(h(i, j))) == S1(S2(h(j, i)))
S1(sum(j, 1, i, h(i, j))) == S2(sum(i, j, N, h(i, j))); S1(f(i))*S1(g(i)) == S1(S2(f(i)*g(j)))
S1(S2(h(i, j))) == S1(h(i, i)) + S1(sum(j, 1, N, h(i, j), j != i))
S1(f(i))**2 == S1(f(i)**2) + 2*S1(sum(j, i + 1, N, f(i)*f(j)))
S1(sum(j, 1, N, h(i, j), j < i)) == S2(sum(i, 1, N, h(i, j), i > j))
S1(delta(i, k)*f(i)) == f(k); S1(S2(delta(i, j)*h(i, j))) == S1(h(i, i)); S1(delta(i, i)) == N
S1((1 - delta(i, k))*f(i)) == sum(i, 1, N, f(i), i != k); S1(delta(i, 1)*f(i)) == f(1)
sum(i, 1, N, f(i), i != k) == S1(f(i)) - f(k); sum(i, 1, N, f(i), i <= k) == sum(i, 1, k, f(i))
sum(i, 1, N, E, i != k) == (N - 1)*E; S1(cases(i == k, f(i), g(i))) == S1(g(i)) + f(k) - g(k)
S1(i) == N*(N + 1)/2; S1(i**2) == N*(N + 1)*(2*N + 1)/6; S1(1/(i*(i + 1))) == N/(N + 1)
sum(i, 0, N, x**i) == (1 - x**(N + 1))/(1 - x); S1((-1)**i) == ((-1)**N - 1)/2; P1(i) == fact(N)
sum(i, 0, N, binom(N, i)*x**i*y**(N - i)) == (x + y)**N; sum(i, k, N, E) == (N - k + 1)*E
log(P1(f(i))) == S1(log(f(i))); P1(exp(f(i))) == exp(S1(f(i))); P1(E*f(i)) == E**N*P1(f(i))
P1(f(i)*g(i)) == P1(f(i))*P1(g(i)); P1(f(i + 1)/f(i)) == f(N + 1)/f(1); P1(U**f(i)) == U**S1(f(i))
prod(i, 1, N, f(i), i != k) == P1(f(i))/f(k); sqrt(P1(f(i)**2)) == P1(abs(f(i)))
P1(-f(i)) == (-1)**N*P1(f(i)); P1(pos(i)**delta(i, k)) == pos(k); P1(pos(i))**x == P1(pos(i)**x)
S1(s[i]*E) == E; S1(s[i]*(f(i) + E)) == S1(s[i]*f(i)) + E; sum(i, 1, N, s[i], i != k) == 1 - s[k]
S1(s[i]*(f(i) - S2(s[j]*f(j)))) == 0; S1(S2(s[i]*m[j])) == 1; S1(tau[i]**2*f(i)) == S1(tau[i]*f(i))
S1(pos(i)/S2(pos(j))) == 1; S1(f(i) - S2(f(j))/N) == 0
P1(r**tau[i]*(1 - r)**(1 - tau[i])) == r**S1(tau[i])*(1 - r)**(N - S1(tau[i]))
largest(i, 1, N, f(i) + E) == largest(i, 1, N, f(i)) + E
largest(i, 1, N, U*f(i)) == U*largest(i, 1, N, f(i))
""")

MATRICES = _table("""
T(mat*mat2) == T(mat2)*T(mat); T(mat + mat2) == T(mat) + T(mat2); T(T(mat)) == mat
mat*(vec + vec2) == mat*vec + mat*vec2; T(vec)*vec2 == T(vec2)*vec; T(X*vec) == T(vec)*T(X)
(mat + mat2)*(mat - mat2) == mat*mat - mat*mat2 + mat2*mat - mat2*mat2
T(vec)*mat*vec2 == T(vec2)*T(mat)*vec; T(vec)*S*vec2 == T(vec2)*S*vec; T(S*mat) == T(mat)*S
tr(mat*mat2) == tr(mat2*mat); tr(A*B*mat) == tr(mat*A*B); tr(T(mat)) == tr(mat)
tr(T(X)*X) == tr(X*T(X))
T(vec)*mat*vec == tr(mat*vec*T(vec)); tr(x*mat + mat2) == x*tr(mat) + tr(mat2)
tr(A + I) == tr(A) + N
det(mat*mat2) == det(mat)*det(mat2); det(T(mat)) == det(mat); det(x*mat) == x**N*det(mat)
det(inv(mat)) == 1/det(mat); det(I + u*T(v)) == 1 + T(v)*u; det(diag(u)) == P1(u[i])
inv(mat*mat2) == inv(mat2)*inv(mat); inv(T(mat)) == T(inv(mat)); inv(mat)*mat*vec == vec
inv(A) - inv(B) == inv(A)*(B - A)*inv(B); inv(x*mat) == inv(mat)/x; T(inv(P)) == inv(P)
inv(A + u*T(v)) == inv(A) - inv(A)*u*T(v)*inv(A)/(1 + T(v)*inv(A)*u); tr(inv(B)*mat*B) == tr(mat)
norm(vec)**2 == T(vec)*vec; norm(x*vec) == abs(x)*norm(vec); norm(mat)**2 == tr(T(mat)*mat)
norm(vec - vec2)**2 == norm(vec)**2 - 2*T(vec)*vec2 + norm(vec2)**2; norm(Q*vec) == norm(vec)
inv(Q) == T(Q); det(Q)**2 == 1; tr(T(Q)*mat*Q) == tr(mat); Q*T(Q)*vec == vec
T(u)*v == S1(u[i]*v[i]); (mat*u)[k] == S2(mat[k, j]*u[j]); tr(A*B) == S1(S2(A[i, j]*B[j, i]))
T(u)*A*v == S1(S2(u[i]*A[i, j]*v[j])); S2(S[k, j]*u[j]) == S2(S[j, k]*u[j])
diag(vec)*vec2 == odot(vec, vec2); odot(mat, mat2) == odot(mat2, mat)
tr(diag(u)*A) == S1(u[i]*A[i, i])
""")

DERIVATIVES = _table("""
diff(Y, x) == slope(Y); diff(Y*Z, x) == slope(Y*Z); diff(Y/Z, x) == slope(Y/Z)
diff(log(Y), x) == slope(Y)/Y; diff(abs(Y), x) == sign(Y)*slope(Y)
diff(U**2*Y, x) == 2*U*diff(U, x)*Y + U**2*diff(Y, x)
diff(diff(phi(x), x), x) == slope(slope(phi(x))); diff(Y*Z, x) == diff(Y, x)*Z + Y*diff(Z, x)
diff(phi(x*y), x) == y*diff(phi(x*y), y)/x; diff(p**x, x) == p**x*log(p)
diff(p**p, p) == p**p*(log(p) + 1)
diff(max(x, 0)**2, x) == 2*max(x, 0); diff(max(x, y), x) == cases(x > y, 1, 0)
diff(x*abs(x), x) == 2*abs(x)
diff(S1(phi(a[i]*x)), x) == S1(slope(phi(a[i]*x))); diff(S1(b[i]*a[i]**2), a[k]) == 2*b[k]*a[k]
diff(S1(a[i])**2, a[k]) == 2*S1(a[i]); diff(log(S1(exp(a[i]))), a[k]) == exp(a[k])/S1(exp(a[i]))
diff(S1(S2(c[i, j]*a[i]*a[j])), a[k]) == S1((c[i, k] + c[k, i])*a[i])
diff(P1(a[i]), a[k]) == prod(i, 1, N, a[i], i != k); diff(S1(w[i]*log(w[i])), w[k]) == log(w[k]) + 1
diff(T(v)*u, u) == v; diff(T(u)*A*u, u) == (A + T(A))*u; diff(T(u)*S*u, u) == 2*S*u
diff(norm(A*u - v)**2, u) == 2*T(A)*(A*u - v); diff(norm(u), u) == u/norm(u)
diff(sigma(T(v)*u), u) == sigma(T(v)*u)*sigma(-(T(v)*u))*v; diff(T(u)*A*v, A) == u*T(v)
diff(tr(A*B), A) == T(B); diff(log(det(A)), A) == T(inv(A)); diff(tr(T(A)*B*A), A) == (B + T(B))*A
diff(inv(A + x*B), x) == -(inv(A + x*B)*B*inv(A + x*B))
diff(T(u)*A*u, u[k]) == (A*u)[k] + (T(A)*u)[k]
""")

INTEGRALS = _table("""
int(z, 0, y, slope_at(phi(x), z)) == phi(y) - phi(0); int(z, 0, p, z**2) == p**3/3
int(z, 1, p, 1/z) == log(p); int(z, 0, oo, exp(-p*z)) == 1/p; int(z, 0, 1, z**p) == 1/(p + 1)
int(z, 0, oo, z*exp(-p*z)) == 1/p**2; int(z, 0, oo, exp(-p*z**2)) == sqrt(pi/p)/2
int(z, 0, 1, y*phi(z)) == y*int(z, 0, 1, phi(z)); int(z, 0, y, cos(z)) == sin(y)
""")

# Identities that keep the domain, so that one may follow any law.
REWRITES = _table("""
E + F == F + E; E*F == F*E; E - F == -(F - E); E - F == E + (-F); E**2 == E*E; 2*E == E + E
E/F == E*(1/F); E + F + G == E + (F + G); E*F*G == E*(F*G); -E == (-1)*E; E == E + y - y
exp(E) == 1/exp(-E); sigma(E) == 1/(1 + exp(-E)); abs(E) == sqrt(E**2); sqrt(E) == E**(1/2)
max(E, F) == max(F, E); (E + F)/G == E/G + F/G; tanh(E) == sinh(E)/cosh(E)
""")

# What may be done to both sides, which stand for `side`.
INCREASING = _table("side + E; E + side; U*side; side/U; side - E; exp(side); side**3")
ANY_FUNCTION = _table("""
E*side; E - side; side**2; abs(side); sqrt(side); log(side); 1/side; max(side, E); sin(side)
sum(n, 1, M, b[n]*side); cases(x > 0, side, E); tr(side); T(side); B*side; side*v; norm(side)
""")
LINEAR = _table("side + y; 2*side; -side; y*side; B*side")

SLOPES = {
    law[1][0]: law[2]
    for law in _table("""
E + F == dE + dF; E - F == dE - dF; -E == -dE; E*F == dE*F + E*dF; E/F == (dE*F - E*dF)/F**2
E**F == F*E**(F - 1)*dE; exp(E) == exp(E)*dE; log(E) == dE/E; sqrt(E) == dE/(2*sqrt(E))
sin(E) == cos(E)*dE; cos(E) == -sin(E)*dE; tanh(E) == (1 - tanh(E)**2)*dE
sigma(E) == sigma(E)*(1 - sigma(E))*dE; arctan(E) == dE/(1 + E**2)
""")
}
