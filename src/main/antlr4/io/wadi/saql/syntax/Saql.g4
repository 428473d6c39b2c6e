// The Stream Analytics Query Language. Windows, units and most functions are ordinary calls and
// names here, so few words are reserved. Some T-SQL is accepted only to be refused by name.
grammar Saql;

options { caseInsensitive = true; }

script : (createTable | WITH step (',' step)* | query | ';')* EOF ;

// Where parsing goes on after a mistake, to find the next one.
resumption : query (')' | ';' | SELECT | WITH | CREATE | EOF) ;

createTable : CREATE TABLE name '(' declaration (',' declaration)* ','? ')' ;
declaration : word type ;
type : name ('(' (name | INTEGER (',' INTEGER)?) ')')? ;

step : name AS '(' query ';'? ')' ;
query : branch (UNION ALL? branch)* ;
branch : select | '(' query ')' ;

select
  : SELECT (DISTINCT | TOP INTEGER)? item (',' item)*
    (INTO output=name)?
    FROM source link* matchRecognize?
    (WHERE where=expression)?
    (GROUP BY groupBy=expressions)?
    (HAVING having=expression)?
    orderBy?
  ;

item : star='*' | expression ('.' star='*' | alias | STRING)? ;
alias : AS (word | STRING) | name ;

source
  : (name | '(' query ')') alias? (timestampBy partitionBy? | partitionBy timestampBy?)?
    (AS lateAlias=name)?
  ;
timestampBy : TIMESTAMP BY expression (OVER expressions)? ;
partitionBy : PARTITION BY expressions (INTO INTEGER)? ;

link
  : (INNER | LEFT OUTER?)? JOIN source ON expression          # join
  | (CROSS | OUTER) APPLY name '(' expression ')' alias       # apply
  | (CROSS | (RIGHT | FULL) OUTER?) JOIN source (ON expression)?  # otherJoin
  ;

matchRecognize
  : MATCH_RECOGNIZE '('
      (limitDuration (PARTITION BY expressions)? | PARTITION BY expressions limitDuration)
      MEASURES measure (',' measure)*
      (AFTER MATCH SKIP_ TO NEXT ROW)?
      PATTERN '(' pattern ')'
      (DEFINE definition (',' definition)*)?
    ')' alias?
  ;
measure : expression AS word ;
definition : name AS expression ;
pattern : sequence ('|' sequence)* ;
sequence : repetition+ ;
repetition
  : (name | '.' | '(' pattern ')')
    (sign=('*' | '+' | '?') | '{' least=INTEGER (comma=',' most=INTEGER?)? '}')?
  ;

expressions : expression (',' expression)* ;

expression
  : NOT expression                                            # not
  | expression operator=AND expression                        # logical
  | expression operator=OR expression                         # logical
  | operand predicate?                                        # predicated
  ;

predicate
  : operator=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=' | '!<' | '!>') operand  # comparison
  | IS NOT? NULL                                              # isNull
  | NOT? BETWEEN operand AND operand                          # between
  | NOT? IN '(' expressions ')'                               # in
  | NOT? LIKE operand (ESCAPE operand)?                       # like
  ;

operand
  : operator=('-' | '+' | '~') operand                        # unary
  | operand operator=('*' | '/' | '%') operand                # binary
  | operand operator=('+' | '-' | '&' | '^' | '|') operand    # binary
  | value=(NULL | INTEGER | FLOAT | STRING)                   # literal
  | CASE subject=expression? choice+ (ELSE otherwise=expression)? END  # case
  | (CAST | TRY_CAST) '(' expression AS type ')' member*      # cast
  | '(' expression ')' member*                                # parenthesized
  | (LEFT | RIGHT) call                                       # keywordCall
  | (name | FULL) member* call?                               # reference
  ;

choice : WHEN expression THEN expression ;
member : '.' (word | FROM | INTO | SELECT) ;
call : '(' (DISTINCT | ALL)? (argument (',' argument)*)? ')' over? member* ;
argument : star='*' | expression ('.' star='*')? ;
over : OVER '(' (PARTITION BY expressions)? orderBy? limitDuration? (WHEN expression)? ')' ;
orderBy : ORDER BY ordering (',' ordering)* ;
ordering : expression (ASC | DESC)? ;
limitDuration : LIMIT DURATION '(' expression ',' expression ')' ;

name
  : IDENTIFIER | QUOTED | AFTER | APPLY | ASC | CAST | DEFINE | DESC | DURATION | ESCAPE
  | LIMIT | MATCH | MEASURES | NEXT | ORDER | PARTITION | PATTERN | ROW | SKIP_ | TABLE
  | TIMESTAMP | TO | TOP | TRY_CAST
  ;

// After AS or a dot, a reserved word can only be a name.
word
  : name | ALL | AND | AS | BETWEEN | BY | CASE | CREATE | CROSS | DISTINCT | ELSE | END | FULL
  | GROUP | HAVING | IN | INNER | IS | JOIN | LEFT | LIKE | NOT | NULL | ON | OR | OUTER | OVER
  | RIGHT | THEN | UNION | WHEN | WHERE | WITH
  ;

AFTER : 'AFTER' ;
ALL : 'ALL' ;
AND : 'AND' ;
APPLY : 'APPLY' ;
AS : 'AS' ;
ASC : 'ASC' ;
BETWEEN : 'BETWEEN' ;
BY : 'BY' ;
CASE : 'CASE' ;
CAST : 'CAST' ;
CREATE : 'CREATE' ;
CROSS : 'CROSS' ;
DEFINE : 'DEFINE' ;
DESC : 'DESC' ;
DISTINCT : 'DISTINCT' ;
DURATION : 'DURATION' ;
ELSE : 'ELSE' ;
END : 'END' ;
ESCAPE : 'ESCAPE' ;
FROM : 'FROM' ;
FULL : 'FULL' ;
GROUP : 'GROUP' ;
HAVING : 'HAVING' ;
IN : 'IN' ;
INNER : 'INNER' ;
INTO : 'INTO' ;
IS : 'IS' ;
JOIN : 'JOIN' ;
LEFT : 'LEFT' ;
LIKE : 'LIKE' ;
LIMIT : 'LIMIT' ;
MATCH : 'MATCH' ;
MATCH_RECOGNIZE : 'MATCH_RECOGNIZE' ;
MEASURES : 'MEASURES' ;
NEXT : 'NEXT' ;
NOT : 'NOT' ;
NULL : 'NULL' ;
ON : 'ON' ;
OR : 'OR' ;
ORDER : 'ORDER' ;
OUTER : 'OUTER' ;
OVER : 'OVER' ;
PARTITION : 'PARTITION' ;
PATTERN : 'PATTERN' ;
RIGHT : 'RIGHT' ;
ROW : 'ROW' ;
SELECT : 'SELECT' ;
SKIP_ : 'SKIP' ;
TABLE : 'TABLE' ;
THEN : 'THEN' ;
TIMESTAMP : 'TIMESTAMP' ;
TO : 'TO' ;
TOP : 'TOP' ;
TRY_CAST : 'TRY_CAST' ;
UNION : 'UNION' ;
WHEN : 'WHEN' ;
WHERE : 'WHERE' ;
WITH : 'WITH' ;

STRING : 'N'? '\'' (~'\'' | '\'\'')* '\'' ;
INTEGER : [0-9]+ ;
FLOAT : ([0-9]+ '.' [0-9]* | '.' [0-9]+) EXPONENT? | [0-9]+ EXPONENT ;
IDENTIFIER : LETTER (LETTER | [0-9$#@])* ;
QUOTED : '[' (~[\]\r\n] | ']]')+ ']' | '"' (~["\r\n] | '""')+ '"' ;

LINE_COMMENT : '--' ~[\r\n]* -> skip ;
COMMENT_START : '/*' ; // Comments nest, so ScriptLexer passes over the rest.
BLANK : [ \t-\r\u0085\u00A0\u2000-\u200B\u2028\u2029\u202F\u3000\uFEFF]+ -> skip ;
STRAY : . ;

fragment EXPONENT : 'E' [+-]? [0-9]+ ;
fragment LETTER options { caseInsensitive = false; }
  : [a-zA-Z_\u00C0-\u1FFF\u3040-\uD7FF\u{10000}-\u{3FFFF}] ;
